import { UNTRUSTED } from '../../../analysis/hazards.ts';
import type { LibraryCall, Models, SinkModel } from '../../../analysis/library/model.ts';
import { objectOf, receiverOf, remembered, stringAt, valueAt } from '../../../analysis/library/operands.ts';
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
import { append } from '../../../analysis/solver/containers.ts';
import { possibilities } from '../../../analysis/solver/join.ts';
import { readSource } from '../../../analysis/solver/members.ts';
import { hasRole, NULL, stringIn, UNKNOWN, unknownWith, type Value } from '../../../analysis/solver/values.ts';

const RANDOM = 'java.util.Random';
const SECURE = 'java.security.SecureRandom';
const DIGEST = 'java.security.MessageDigest';
const GENERATES = '{next{Int,Long,Float,Double,Gaussian,Boolean},ints,longs,doubles}';
const PASSWORDS = 'org.springframework.security.crypto';
const RANDOM_TEXT = 'org.apache.commons.{lang,lang3}.RandomStringUtils';

function fillPredictably(call: LibraryCall): Value {
  const buffer = valueAt(call, 0);
  if (hasRole(buffer, 'list'))
    append(call.run, buffer, unknownWith(readSource(call.run, 'predictable', call.at)), false);
  return NULL;
}

/** A block cipher that is named without a mode runs in ECB. */
function transformation(call: LibraryCall): string | undefined {
  const given = valueAt(call, 0);
  const names = ((given && possibilities(given)) ?? []).map((option) => stringIn(option) ?? '');
  return names
    .map((name) => (/^AES$/i.test(name) ? 'AES/ECB' : name))
    .filter((name) => !/^(?:RSA|ECIES)/i.test(name))
    .join(' ');
}

function sizeOf(family: Parameters<typeof keySizeSink>[0], algorithms: RegExp): SinkModel {
  const when = (call: LibraryCall) => algorithms.test(stringIn(remembered(receiverOf(call), 'algorithm')) ?? '');
  return { ...keySizeSink(family, [0]), when };
}

const bringsGenerator = ({ args }: LibraryCall) =>
  args.some(({ value }) => value.kind === 'thing' && value.api?.name === SECURE);

const generatorOf = (type: string) => (call: LibraryCall) => objectOf(call, type, { algorithm: valueAt(call, 0) });

export const crypto: Models = {
  [`${RANDOM}.${GENERATES}`]: { ...WEAK_GENERATOR, scalar: true },
  [`${RANDOM}.nextBytes`]: { sinks: WEAK_GENERATOR.sinks, evaluate: fillPredictably },
  [`${RANDOM}.current`]: { returns: RANDOM },
  'java.util.{SplittableRandom,concurrent.ThreadLocalRandom}': { like: RANDOM },
  '{java.lang.{Math,StrictMath}.random,org.apache.commons.{lang.math,lang3}.RandomUtils.next{Int,Long}}': {
    ...WEAK_GENERATOR,
    scalar: true,
  },
  [`${RANDOM_TEXT}.random{,Alphanumeric,Alphabetic,Numeric,Ascii}`]: {
    ...WEAK_GENERATOR,
    evaluate: (call) => (bringsGenerator(call) ? UNKNOWN : undefined),
    sinks: WEAK_GENERATOR.sinks.map((sink) => ({ ...sink, safe: (call) => bringsGenerator(call) || sink.safe(call) })),
  },
  [`${SECURE}.{getInstance,getInstanceStrong}`]: { returns: SECURE },
  [`${SECURE}.${GENERATES}`]: { ...SECURE_GENERATOR, scalar: true },
  [`{${SECURE}.{nextBytes,generateSeed},java.util.UUID.randomUUID}`]: SECURE_GENERATOR,

  [`${DIGEST}.getInstance`]: { returns: DIGEST, sinks: hashSinks([0]) },
  [`${DIGEST}.{digest,update}`]: { clears: UNTRUSTED },
  'java.security.Signature.getInstance': {
    sinks: [{ weakness: 'weak-hash', safe: (call) => !/^(?:MD\d|SHA-?1)with/i.test(stringAt(call, 0) ?? '') }],
  },
  '{org.apache.commons.codec.digest.DigestUtils.{md2,md5,sha,sha1,sha256,sha384,sha512}{,Hex},org.springframework.util.DigestUtils.md5Digest{,AsHex}}':
    { clears: UNTRUSTED, sinks: hashSinks(({ method }) => method.replace(/Hex$|Digest\w*$/, ''), [0]) },
  '{org.apache.commons.codec.digest.DigestUtils.get{Md5,Sha1}Digest,com.google.common.hash.Hashing.{md5,sha1,sha256}}':
    {
      sinks: hashSinks(({ method }) => method.replace(/^get|Digest$/g, '')),
    },
  [`{${PASSWORDS}.password.PasswordEncoder.{encode,matches},{${PASSWORDS}.bcrypt,org.mindrot.jbcrypt}.BCrypt.{hashpw,checkpw},javax.crypto.spec.PBEKeySpec}`]:
    { passes: [], sinks: PASSWORD_HASHER },
  [`${PASSWORDS}.{bcrypt.BCrypt,scrypt.SCrypt,argon2.Argon2,password.Pbkdf2}PasswordEncoder`]: {
    like: `${PASSWORDS}.password.PasswordEncoder`,
  },
  [`${PASSWORDS}.password.NoOpPasswordEncoder.getInstance`]: {
    sinks: [{ weakness: 'plaintext-password', setting: true }],
  },
  [`${PASSWORDS}.password.{MessageDigest,Md4,Standard,LdapSha}PasswordEncoder`]: {
    sinks: [{ weakness: 'weak-password-hash', setting: true }],
  },

  'javax.crypto.Cipher.getInstance': { returns: 'javax.crypto.Cipher', sinks: [cipherSink(transformation)] },
  'javax.crypto.{Cipher,Mac}.doFinal': { passes: [] },
  'javax.crypto.NullCipher': { sinks: [{ weakness: 'weak-cipher' }] },
  'javax.crypto.KeyGenerator.getInstance': { evaluate: generatorOf('javax.crypto.KeyGenerator') },
  'javax.crypto.KeyGenerator.init': { sinks: [sizeOf('symmetric', /^(?:AES|Blowfish|Hmac)/i)] },
  'java.security.KeyPairGenerator.getInstance': { evaluate: generatorOf('java.security.KeyPairGenerator') },
  'java.security.KeyPairGenerator.initialize': {
    sinks: [sizeOf('rsa', /^(?:RSA|DSA|DH|Diffie)/i), sizeOf('ec', /^EC$/i)],
  },
  'javax.crypto.spec.{SecretKeySpec,DESKeySpec,DESedeKeySpec}': {
    sinks: [secretArgument('hardcoded-key', [0]), mustBeUnpredictable([0])],
  },
  'javax.crypto.spec.IvParameterSpec': { sinks: [mustBeUnpredictable([0])] },
  '{java.security.KeyStore.load,java.net.PasswordAuthentication,javax.mail.PasswordAuthentication,org.apache.http.auth.UsernamePasswordCredentials}':
    { sinks: [secretArgument('hardcoded-password', [1])] },
  '{com.amazonaws.auth.BasicAWSCredentials,software.amazon.awssdk.auth.credentials.AwsBasicCredentials.create}': {
    sinks: [secretArgument('hardcoded-key', [1])],
  },
};
