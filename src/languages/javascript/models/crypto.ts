import { UNTRUSTED } from '../../../analysis/hazards.ts';
import type { LibraryCall, Models, SinkModel } from '../../../analysis/library/model.ts';
import { constantOption, optionOf, stringAt, valueAt } from '../../../analysis/library/operands.ts';
import {
  cipherSink,
  hashSinks,
  keySizeSink,
  mustBeUnpredictable,
  optionOn,
  PASSWORD_HASHER,
  SECURE_GENERATOR,
  secretArgument,
  WEAK_GENERATOR,
} from '../../../analysis/library/settings/index.ts';
import { nearWords, widerWords } from '../../../analysis/library/settings/surroundings.ts';
import { NULL, stringIn } from '../../../analysis/solver/values.ts';
import { leavesOf, memberAt } from './origins.ts';

const SUBTLE = '{globalThis.crypto,crypto,crypto.webcrypto}';
const KEY = secretArgument('hardcoded-key', [1]);
const byMethod = ({ method }: LibraryCall) => method;

/** crypto-js names a cipher by its module, and the mode among the options. */
function cipherOfModule(call: LibraryCall): string {
  const parts = [call.receiver?.value, optionOf(call, 'mode')];
  return parts.map((part) => (part?.kind === 'thing' ? part.api?.member : '')).join('-');
}

function skipsChecks(call: LibraryCall): boolean {
  const allowsNone = leavesOf(optionOf(call, 'algorithms') ?? NULL).some((each) => stringIn(each) === 'none');
  return allowsNone || constantOption(call, 'ignoreExpiration') === true;
}

/** Decoding a request's token is a flaw unless the code around it verifies the token too. */
const DECODED: SinkModel = {
  weakness: 'jwt-unverified',
  safe: (call) =>
    ((valueAt(call, 0)?.taint?.hazards ?? 0) & UNTRUSTED) === 0 ||
    /\bverif/.test(`${nearWords(call)}, ${widerWords(call)}`),
};

export const crypto: Models = {
  'crypto.createHash': { returns: 'crypto.Hash', sinks: hashSinks([0]) },
  'crypto.hash': { sinks: hashSinks([0], [1]) },
  'crypto.createHmac': { returns: 'crypto.Hash', sinks: [KEY] },
  'crypto.Hash.update': { returns: 'receiver' },
  [`${SUBTLE}.subtle.digest`]: { sinks: hashSinks([0], [1]) },
  '{md5,sha1,crypto-js.{MD5,SHA1,SHA256,SHA512}}': { sinks: hashSinks(byMethod, [0]) },
  '{js-md5,blueimp-md5,crypto-js/md5}': { sinks: hashSinks('md5', [0]) },
  '{crypto.{pbkdf2,scrypt},{bcrypt,bcryptjs,bcrypt-nodejs,argon2,@node-rs/argon2,@node-rs/bcrypt}.hash}{,Sync}': {
    sinks: PASSWORD_HASHER,
  },

  'crypto.create{Cipher,Decipher}{,iv}': { sinks: [cipherSink([0]), KEY] },
  'crypto.createCipheriv': { sinks: [mustBeUnpredictable([1]), mustBeUnpredictable([2])] },
  'crypto-js.{AES,DES,TripleDES,RC4,Blowfish}.{encrypt,decrypt}': { sinks: [cipherSink(cipherOfModule), KEY] },
  'crypto-js.mode.ECB': {},
  'crypto.generateKeyPair{,Sync}': {
    sinks: [
      { ...keySizeSink('rsa', memberAt(1, 'modulusLength')), when: (call) => /sa/.test(stringAt(call, 0) ?? '') },
    ],
  },
  '{crypto.createDiffieHellman,node-forge.pki.rsa.generateKeyPair}': { sinks: [keySizeSink('rsa', [0])] },
  'node-rsa': { sinks: [keySizeSink('rsa', memberAt(0, 'b'))] },

  'globalThis.Math.random': { ...WEAK_GENERATOR, scalar: true },
  'lodash.random': { ...WEAK_GENERATOR, scalar: true },
  'crypto.pseudoRandomBytes': WEAK_GENERATOR,
  'crypto.randomInt': { ...SECURE_GENERATOR, scalar: true },
  [`{crypto.randomBytes,${SUBTLE}.{randomUUID,getRandomValues},uuid.v4,nanoid.nanoid}`]: SECURE_GENERATOR,

  '{jsonwebtoken.sign,jwt-simple.encode}': { sinks: [KEY] },
  'jsonwebtoken.verify': { sinks: [KEY, { weakness: 'jwt-unverified', safe: (call) => !skipsChecks(call) }] },
  '{jsonwebtoken.decode,jose.decodeJwt}': { passes: [0], sinks: [DECODED] },
  'jose.jwtVerify': { sinks: [{ weakness: 'jwt-unverified', safe: true }] },
  'jwt-simple.decode': { sinks: [KEY, optionOn('jwt-unverified', [2])] },
};
