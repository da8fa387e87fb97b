import { UNTRUSTED } from '../../../analysis/hazards.ts';
import type { ApiModel, LibraryCall, Models, SinkModel } from '../../../analysis/library/model.ts';
import { constantOption, optionOf, valueAt } from '../../../analysis/library/operands.ts';
import {
  type Algorithm,
  cipherSink,
  hashSinks,
  keySizeSink,
  mustBeUnpredictable,
  PASSWORD_HASHER,
  SECURE_GENERATOR,
  secretArgument,
  WEAK_GENERATOR,
} from '../../../analysis/library/settings/index.ts';
import { isExpression, lastName } from '../../../analysis/library/settings/surroundings.ts';
import { itemsOf } from '../../../analysis/solver/containers.ts';
import { join } from '../../../analysis/solver/join.ts';
import { elementOf, readSource } from '../../../analysis/solver/members.ts';
import { hasRole, stringIn, UNKNOWN, unknownWith, type Value } from '../../../analysis/solver/values.ts';

const HAZMAT = 'cryptography.hazmat.primitives';
const PYCRYPTO = '{Crypto,Cryptodome}';

function hash(algorithm: Algorithm, data: number): ApiModel {
  const isExempt = (call: LibraryCall) => constantOption(call, 'usedforsecurity') === false;
  const sinks = hashSinks(algorithm, [data, 'data', 'string']).map((sink): SinkModel => {
    const { safe, weakness } = sink;
    if (weakness !== 'weak-hash' || typeof safe !== 'function') return sink;
    return { ...sink, safe: (call) => isExempt(call) || safe(call) };
  });
  return { clears: UNTRUSTED, sinks };
}

/** The algorithm that a call spells out. One that it takes from a table of all that a protocol allows is the peer's choice. */
function byMethod({ at, method }: LibraryCall): string | undefined {
  const written = isExpression(at) && at.op === 'call' ? lastName(at.callee) : method;
  return written.toLowerCase().includes(method.toLowerCase()) ? method : undefined;
}

/** `MD5.new()` and `DES.new()` are named by their module. */
const byModule = ({ receiver }: LibraryCall) =>
  receiver?.value.kind === 'thing' ? receiver.value.api?.member : undefined;

/** One of the first argument's items, and which one is predictable. */
function picked(call: LibraryCall): Value {
  const { run, at } = call;
  const item = elementOf(run, valueAt(call, 0) ?? UNKNOWN, at);
  return join([item, unknownWith(readSource(run, 'predictable', at))]);
}

function skipsSignature(call: LibraryCall): boolean {
  const algorithms = optionOf(call, 'algorithms');
  const allowsNone = hasRole(algorithms, 'list') && itemsOf(algorithms).some((each) => stringIn(each) === 'none');
  return allowsNone || constantOption(call, 'verify_signature') === false || constantOption(call, 'verify') === false;
}

const NUMBERS = '{random,randint,randrange,getrandbits,uniform,gauss,normalvariate,triangular,expovariate,betavariate}';
const SEQUENCES = '{choice,choices,sample}';
const SIGNING_KEY = secretArgument('hardcoded-key', [1, 'key']);
const CIPHER_KEY = [secretArgument('hardcoded-key', [0, 'key']), mustBeUnpredictable([0, 'key'])];

export const crypto: Models = {
  'hashlib.{md5,sha1,sha224,sha256,sha384,sha512,sha3_224,sha3_256,sha3_384,sha3_512,blake2b,blake2s}': hash(
    byMethod,
    0,
  ),
  'hashlib.new': hash([0, 'name'], 1),
  [`${PYCRYPTO}.Hash.{MD2,MD4,MD5,SHA,SHA1,SHA224,SHA256,SHA384,SHA512}.new`]: hash(byModule, 0),
  [`${HAZMAT}.hashes.{MD5,SHA1,SHA224,SHA256,SHA384,SHA512}`]: { passes: [] },
  [`${HAZMAT}.hashes.Hash`]: hash([0, 'algorithm'], 2),
  'hmac.{new,digest}': { sinks: [secretArgument('hardcoded-key', [0, 'key'])] },
  '{hashlib.pbkdf2_hmac,hashlib.scrypt,bcrypt.hashpw,argon2.PasswordHasher.hash,passlib.context.CryptContext.hash}': {
    sinks: PASSWORD_HASHER,
  },
  '{werkzeug.security,flask_bcrypt,flask_bcrypt.Bcrypt}.generate_password_hash': { sinks: PASSWORD_HASHER },
  'django.contrib.auth.hashers.make_password': { sinks: PASSWORD_HASHER },
  'passlib.hash.{bcrypt,argon2,scrypt,pbkdf2_sha256,pbkdf2_sha512}.{hash,encrypt}': { sinks: PASSWORD_HASHER },
  'passlib.hash.{md5_crypt,des_crypt,hex_md5,hex_sha1,hex_sha256,ldap_md5,ldap_sha1}.{hash,encrypt}': {
    sinks: [{ weakness: 'weak-password-hash', setting: true }],
  },

  [`${PYCRYPTO}.Cipher.{DES,DES3,ARC2,ARC4,Blowfish,CAST,XOR,ChaCha20,Salsa20}.new`]: {
    sinks: [cipherSink(byModule), ...CIPHER_KEY],
  },
  [`${PYCRYPTO}.Cipher.AES.new`]: { sinks: [cipherSink([1, 'mode']), ...CIPHER_KEY] },
  [`${PYCRYPTO}.Cipher.AES.{MODE_ECB,MODE_CBC,MODE_GCM}`]: {},
  [`{${HAZMAT},cryptography.hazmat.decrepit}.ciphers.algorithms.{AES,ChaCha20,TripleDES,Blowfish,ARC4,RC2,IDEA,CAST5}`]:
    { sinks: [cipherSink(byMethod), ...CIPHER_KEY] },
  [`${HAZMAT}.ciphers.modes.{ECB,CBC,CTR,GCM}`]: { sinks: [cipherSink(byMethod), mustBeUnpredictable([0])] },
  [`{cryptography.fernet.Fernet,${HAZMAT}.ciphers.aead.AESGCM}`]: { sinks: CIPHER_KEY },
  [`${HAZMAT}.asymmetric.rsa.generate_private_key`]: { sinks: [keySizeSink('rsa', ['key_size', 1])] },
  [`${HAZMAT}.asymmetric.dsa.generate_private_key`]: { sinks: [keySizeSink('rsa', ['key_size', 0])] },
  [`{${PYCRYPTO}.PublicKey.{RSA,DSA}.generate,paramiko.RSAKey.generate,rsa.newkeys}`]: {
    sinks: [keySizeSink('rsa', [0, 'bits', 'nbits'])],
  },

  '{jwt,jose.jwt}.encode': { sinks: [SIGNING_KEY] },
  '{jwt,jose.jwt}.decode': {
    sinks: [SIGNING_KEY, { weakness: 'jwt-unverified', safe: (call) => !skipsSignature(call) }],
  },
  'itsdangerous.{Signer,TimestampSigner,Serializer,URLSafeSerializer,URLSafeTimedSerializer}': {
    sinks: [secretArgument('hardcoded-key', [0, 'secret_key'])],
  },

  [`{random,random.Random}.${NUMBERS}`]: { ...WEAK_GENERATOR, scalar: true },
  '{{random,random.Random}.randbytes,uuid.uuid1}': WEAK_GENERATOR,
  [`{random,random.Random}.${SEQUENCES}`]: { ...WEAK_GENERATOR, evaluate: picked },
  [`{random,secrets}.SystemRandom.${NUMBERS}`]: { ...SECURE_GENERATOR, scalar: true },
  [`{random,secrets}.SystemRandom.${SEQUENCES}`]: { ...SECURE_GENERATOR, passes: [0] },
  '{random,secrets}.SystemRandom.randbytes': SECURE_GENERATOR,
  'secrets.{randbelow,randbits}': { ...SECURE_GENERATOR, scalar: true },
  'secrets.choice': { ...SECURE_GENERATOR, passes: [0] },
  '{secrets.token_{bytes,hex,urlsafe},os.urandom,django.utils.crypto.get_random_string}': SECURE_GENERATOR,
};
