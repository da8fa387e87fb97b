import { SOURCES, UNTRUSTED } from '../../hazards.ts';
import { possibilities } from '../../solver/join.ts';
import { operandAt } from '../../solver/library-calls.ts';
import { primitiveIn, stringIn } from '../../solver/values.ts';
import type { LibraryCall, SinkModel, Slot } from '../model.ts';
import { valueAt } from '../operands.ts';
import { holdsPassword, operandFor, spellsPassword } from './credentials.ts';
import { lastName, nearWords, statementsOf, widerWords } from './surroundings.ts';

/** An algorithm's name: fixed by the API, in the first of these slots that the call fills, or worked out. */
export type Algorithm = string | readonly Slot[] | ((call: LibraryCall) => string | undefined);

const WEAK_HASH = /^(?:md[245]|sha-?[01]?|ripemd-?(?:128)?)(?:$|with)/i;
const WEAK_CIPHER =
  /(?:^|[^a-z])(?:(?:triple|3|t)?des(?:ede|x)?|a?rc[24]|arcfour|blowfish|bf|idea|cast5?|xor|ecb)(?:[^a-z]|$)|^PBEWith.*(?:DES|RC[24])/i;
/** Uses for which collisions and speed do no harm, and protocols that dictate their hash. */
const PLAIN_USE =
  /\b(?:e ?tags?|checksums?|cache[ds]?|caching|gravatar|avatar|fingerprint\w*|thumbprint|dedup\w*|unique key|uuid\d?|shard|bucket|colou?r|content md5|md5sum|slug|revision|git|web ?socket|pwned|breach\w*|hibp|lock|rate limit|file ?name)\b/;
const SECURITY_USE =
  /\b(?:pass(?:word|wd|phrase)s?|pwd|secrets?|token|sign|signed|signature|credentials?|salt|otp|csrf|api key|auth|authenticate|session id)\b/;
const FILE_USE = /\b(?:chunks?|files?|paths?|assets?|images?|blob)\b/;
/** The password goes on to a slow hash, or into a challenge whose form a protocol fixes. */
const PASSWORD_PROTOCOL = /\b(?:bcrypt|scrypt|argon2?|pbkdf2?|hashpw|scram|scramble|c?nonce|realm|challenge)\b/;
/** HTTP Digest and SCRAM, in which the peer picks the hash. */
const CHALLENGE = /\b(?:scram|cnonce|qop)\b/;
const FEEDS_HASH = /^(?:update|digest|hexdigest|write|writestring|computehash|sum|hash_update|<<)$/i;
const MIN_BITS = { rsa: 2048, ec: 224, symmetric: 128 };

function namesOf(call: LibraryCall, algorithm: Algorithm): string[] {
  if (typeof algorithm === 'string') return [algorithm];
  if (typeof algorithm === 'function') return [algorithm(call) ?? ''];
  const value = valueAt(call, ...algorithm);
  const options = value ? (possibilities(value) ?? []) : [];
  return options.map((option) => stringIn(option) ?? (option.kind === 'thing' ? (option.api?.member ?? '') : ''));
}

function hashesPassword(call: LibraryCall, data: readonly Slot[]): boolean {
  const { frame } = call.run;
  const given = data.flatMap((slot) => operandAt(call, [slot]) ?? []);
  const isFedLater = () =>
    statementsOf(frame).some(
      (node) =>
        node.op === 'call' &&
        node.end > call.at.end &&
        FEEDS_HASH.test(lastName(node.callee)) &&
        node.args.some(({ value }) => spellsPassword(frame, value)),
    );
  const isPassword = given.length > 0 ? given.some((operand) => holdsPassword(call, operand)) : isFedLater();
  if (!isPassword) return false;
  const near = nearWords(call);
  return !PLAIN_USE.test(near) && !PASSWORD_PROTOCOL.test(`${near}, ${widerWords(call)}`);
}

function hasSecurityRole(call: LibraryCall, data: readonly Slot[]): boolean {
  const near = nearWords(call);
  const wider = widerWords(call);
  if (PLAIN_USE.test(near) || CHALLENGE.test(wider)) return false;
  if (SECURITY_USE.test(near)) return true;
  if (PLAIN_USE.test(wider)) return false;
  if (SECURITY_USE.test(wider)) return true;
  const isOutsideData = ((valueAt(call, ...data)?.taint?.hazards ?? 0) & UNTRUSTED & ~SOURCES.local) !== 0;
  return isOutsideData && !FILE_USE.test(near);
}

/**
 * For the call that picks a general-purpose hash, weak or strong: `md5(data)`, `createHash('sha256')`. `data` is where
 * it takes its input, if it does; input that a later `update` feeds it is found without a model. Any such hash of a
 * password is `weak-password-hash`. A broken one with another security role is `weak-hash`.
 */
export function hashSinks(algorithm: Algorithm, data: readonly Slot[] = []): SinkModel[] {
  const isWeak = (call: LibraryCall) => namesOf(call, algorithm).some((name) => WEAK_HASH.test(name));
  return [
    { weakness: 'weak-password-hash', setting: true, when: (call) => hashesPassword(call, data) },
    {
      weakness: 'weak-hash',
      safe: (call) => !isWeak(call) || hashesPassword(call, data) || !hasSecurityRole(call, data),
    },
  ];
}

/** For bcrypt, scrypt, Argon2, PBKDF2 and a framework's own password hasher. Give the API `passes: []` too. */
export const PASSWORD_HASHER: readonly SinkModel[] = [
  { weakness: 'weak-password-hash', safe: true },
  { weakness: 'plaintext-password', safe: true },
];

/** For the call that picks a cipher or mode: `DES`, `aes-128-ecb`, `AES/ECB/PKCS5Padding`. */
export function cipherSink(algorithm: Algorithm): SinkModel {
  // `RSA/ECB/…` encrypts one block: the mode in its name means nothing.
  const isWeak = (name: string) => WEAK_CIPHER.test(name) && !/^RSA/i.test(name);
  return { weakness: 'weak-cipher', safe: (call) => !namesOf(call, algorithm).some(isWeak) };
}

/** For a call that takes a key's size in bits. `rsa` also stands for DSA and Diffie-Hellman. */
export function keySizeSink(family: keyof typeof MIN_BITS, at: NonNullable<SinkModel['at']>): SinkModel {
  return {
    weakness: 'weak-key-size',
    at,
    safe(call) {
      const bits = primitiveIn(operandFor(call, at)?.value);
      return typeof bits !== 'number' || bits >= MIN_BITS[family];
    },
  };
}
