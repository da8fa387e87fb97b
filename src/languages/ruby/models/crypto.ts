import type { ApiModel, LibraryCall, Models } from '../../../analysis/library/model.ts';
import { constantOption, stringAt, valueAt } from '../../../analysis/library/operands.ts';
import {
  cipherSink,
  hashSinks,
  keySizeSink,
  mustBeUnpredictable,
  PASSWORD_HASHER,
  SECURE_GENERATOR,
  secretArgument,
  WEAK_GENERATOR,
} from '../../../analysis/library/settings/index.ts';
import { primitiveIn, UNKNOWN } from '../../../analysis/solver/values.ts';

const digests: Models = Object.fromEntries(
  ['MD4', 'MD5', 'RMD160', 'SHA1', 'SHA2', 'SHA256', 'SHA384', 'SHA512'].flatMap((name): [string, ApiModel][] => [
    [`{,OpenSSL::}Digest::${name}.{hexdigest,digest,base64digest}`, { sinks: hashSinks(name, [0]) }],
    [`{,OpenSSL::}Digest::${name}.new`, { sinks: hashSinks(name, [0]), returns: 'Digest::Instance' }],
  ]),
);

const isUnverified = (call: LibraryCall) =>
  primitiveIn(valueAt(call, 2)) === false || constantOption(call, 'algorithm') === 'none';

/** `sample` and `shuffle` are predictable unless they are given a generator. */
const PICKS: ApiModel = {
  ...WEAK_GENERATOR,
  evaluate: (call) => (valueAt(call, 'random') ? UNKNOWN : undefined),
  sinks: [
    {
      ...WEAK_GENERATOR.sinks[0],
      safe: (call) => valueAt(call, 'random') !== undefined || WEAK_GENERATOR.sinks[0].safe(call),
    },
  ],
};

export const crypto: Models = {
  ...digests,
  'Digest::Instance.{update,<<}': { returns: 'receiver' },
  'Digest::Instance.{hexdigest,digest,base64digest}': { passes: [] },
  'OpenSSL::Digest.{hexdigest,digest,base64digest}': { sinks: hashSinks([0], [1]) },
  'OpenSSL::Digest.new': { sinks: hashSinks([0], [1]), returns: 'Digest::Instance' },
  'OpenSSL::HMAC.{digest,hexdigest,base64digest}': { sinks: [secretArgument('hardcoded-key', [1])] },
  '{BCrypt::Password.create,BCrypt::Engine.hash_secret,Argon2::Password.create,SCrypt::Password.create,OpenSSL::KDF.{pbkdf2_hmac,scrypt},OpenSSL::PKCS5.pbkdf2_hmac}':
    { sinks: PASSWORD_HASHER, passes: [] },

  'OpenSSL::Cipher{,::Cipher}.new': { sinks: [cipherSink([0])], returns: 'OpenSSL::Cipher' },
  'OpenSSL::Cipher::DES.new': { sinks: [cipherSink('DES')], returns: 'OpenSSL::Cipher' },
  'OpenSSL::Cipher::{AES,AES128,AES256}.new': {
    sinks: [cipherSink((call) => stringAt(call, -1))],
    returns: 'OpenSSL::Cipher',
  },
  'OpenSSL::Cipher.{encrypt,decrypt}': { returns: 'receiver' },
  'OpenSSL::Cipher.key=': { sinks: [secretArgument('hardcoded-key', [0]), mustBeUnpredictable([0])] },
  'OpenSSL::Cipher.iv=': { sinks: [mustBeUnpredictable([0])] },
  'OpenSSL::PKey::{RSA,DSA,DH}.{new,generate}': { sinks: [keySizeSink('rsa', [0])] },
  'ActiveSupport::Message{Encryptor,Verifier}.new': { sinks: [secretArgument('hardcoded-key', [0])] },

  '{Kernel,Random}.rand': { ...WEAK_GENERATOR, scalar: true },
  'Random.{bytes,hex,alphanumeric}': WEAK_GENERATOR,
  'Object.{sample,shuffle}': PICKS,
  'SecureRandom.{hex,uuid,base64,base58,urlsafe_base64,alphanumeric,random_bytes,bytes}': SECURE_GENERATOR,
  'SecureRandom.{rand,random_number}': { ...SECURE_GENERATOR, scalar: true },

  'JWT.encode': { sinks: [secretArgument('hardcoded-key', [1])] },
  'JWT.decode': {
    sinks: [secretArgument('hardcoded-key', [1]), { weakness: 'jwt-unverified', safe: (call) => !isUnverified(call) }],
  },
};
