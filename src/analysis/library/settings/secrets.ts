import type * as Ir from '../../ir.ts';
import { stringIn } from '../../solver/values.ts';
import type { BindingRule, LibraryCall, SinkModel } from '../model.ts';
import { namesPassword, operandFor } from './credentials.ts';
import { isExpression, lastName, wordsIn, wordsOf } from './surroundings.ts';

type SecretWeakness = 'hardcoded-password' | 'hardcoded-key';

const KEY =
  /(?:\b(?:secret|sign(?:ing)?|private|encryption|crypto|cipher|aes|hmac|jwt|master|api|auth) ?key|secret|\bsecret (?:\w+ key|key base)|\b(?:api|auth|access|secret|bearer) token)$/;
const NOT_THE_KEY = /\b(?:has|is|use|no|show|hide|invalid|missing|header|param|field|type|env|get|create|delete)\b/;
const PLACEHOLDER =
  /^([x*.#?_ 0-])\1*$|^[<[{%$@:#].*[>\]}%]$|^[$:@]\w+$|\$\{|\{\{|%[s(]|\*{3}|x{4}|^your|\.{3}|^(?:n\/a|none|null|nil|true|false|yes|no|on|off|undefined|string|text|required|optional|nullable|sometimes|confirmed|hashed|encrypted(?::\w+)?|hidden|unknown)$|(?:^|[^a-z])(?:your|example|sample|dummy|fake|placeholder|redacted|todo|replace|insert|change.?(?:me|this|it))(?:[^a-z]|$)/i;
/** A path, address, selector, rule list or stored hash. */
const OTHER_DATA =
  /^(?:[.~]{0,2}\/|\w+:\/\/|[#.][a-z][\w-]*$|\^|\$\w+\$|pbkdf2)|\.(?:pem|key|json|txt|html?|php)(?:$|[#?])|\w\|\w+:/i;
const ENCODING = /^(?:utf|ascii|us-ascii|latin|iso-|hex$|base64|cp\d|windows-)/i;
const DIGEST = /^(?:[\da-f]{32}|[\da-f]{40}|[\da-f]{64})$/;
const MIN_LENGTH = 3;
const MIN_TOKEN_LENGTH = 12;
const MAX_IDENTIFIER_LENGTH = 80;

function namesKey(name: string): boolean {
  const words = wordsOf(name);
  return KEY.test(words) && !NOT_THE_KEY.test(words);
}

/** Text that names or describes a secret: a field, a variable of the environment, a label in any language. */
function isLabel(text: string, name: string): boolean {
  if ((/[^ -~]/.test(text) && !/\d.*\d/.test(text)) || /^[A-Z][a-z]+:?$/.test(text)) return true;
  if (text.includes('_') && wordsOf(text) === wordsOf(name)) return true;
  if (text.includes(' ')) return namesPassword(name) || /^[A-Z]/.test(text);
  if (text.length > MAX_IDENTIFIER_LENGTH || !/^[a-z_][-\w.:[\]/]*$/i.test(text) || /\d/.test(text)) return false;
  const words = wordsOf(text);
  if (/^[A-Z]+(?:_[A-Z]+)+$/.test(text) || /\w[.:[]\w/.test(text)) return true;
  if (/\b(?:session|cache|storage|config|setting|attribute) key$/.test(wordsOf(name)) && words.includes(' '))
    return true;
  if (namesPassword(name)) return /pass|pwd/.test(words) || wordsOf(name).includes(words);
  // "secret" is a key that people really use.
  return words !== 'secret' && wordsOf(name).replaceAll(' ', '').includes(words.replaceAll(' ', ''));
}

/** Whether text that is given this name could be a real secret. */
export function looksSecret(text: string, name = ''): boolean {
  if (text.includes('PRIVATE KEY-----')) return text.length > MAX_IDENTIFIER_LENGTH;
  if (text.trim().length < MIN_LENGTH || PLACEHOLDER.test(text) || OTHER_DATA.test(text)) return false;
  if (namesPassword(name) && DIGEST.test(text)) return false;
  // Tests pass and fields are secret, so these two names alone say little.
  if (/^(?:pass|secret)$/i.test(name) && /^[a-z]{1,5}$/i.test(text)) return false;
  // Many things are called tokens and API keys. Those that are secret were generated.
  const isGenerated = text.length >= MIN_TOKEN_LENGTH && /\d/.test(text) && !text.includes(' ');
  return /(?:token|api.?key|auth.?key)$/i.test(name) ? isGenerated : !isLabel(text, name);
}

/** The literal that an expression is, converts to bytes, or falls back on when the environment has no value. */
function literalIn(node: Ir.Node | undefined): string | undefined {
  if (node?.op === 'constant') return typeof node.value === 'string' ? node.value : undefined;
  if (node?.op === 'typed') return literalIn(node.value);
  if (node?.op === 'operator' && (node.operator === 'or' || node.operator === 'coalesce'))
    return literalIn(node.operands.at(-1));
  if (node?.op !== 'call') return undefined;
  const { callee, args } = node;
  if (/\b(?:get)?env(?:iron)?\b/.test(wordsIn(callee))) return literalIn(args[1]?.value);
  if (!/^(?:encode|(?:get)?bytes?|toCharArray|from|freeze|\[\]byte)$/i.test(lastName(callee))) return undefined;
  const text = (callee.op === 'field' ? literalIn(callee.object) : undefined) ?? literalIn(args[0]?.value);
  return ENCODING.test(text ?? '') ? undefined : text;
}

function boundSecret(weakness: SecretWeakness, isName: (name: string) => boolean): SinkModel {
  return {
    weakness,
    at: [0],
    when: ({ method }) => isName(method),
    safe({ args: [operand], method }) {
      const text = operand && isExpression(operand.at) ? literalIn(operand.at) : undefined;
      return text === undefined || !looksSecret(text, method);
    },
  };
}

/** A password inside an address or a connection string. One for a server on the same machine is a developer's default. */
const EMBEDDED_PASSWORD: SinkModel = {
  weakness: 'hardcoded-password',
  at: [0],
  safe({ args: [operand] }) {
    const text = (operand && isExpression(operand.at) && literalIn(operand.at)) || '';
    const password = /^[\w+:]+\/\/[^:/@]+:([^@/]+)@|[;&?](?:password|pwd)=([^;&]+)/i.exec(text);
    const isLocal = /localhost|127\.0\.0\.1|\bexample\b/.test(text);
    return password === null || isLocal || !looksSecret(password[1] ?? password[2] ?? '', 'password');
  },
};

/** For `Semantics.bindings`: a literal that is given the name of a password or key. */
export const HARDCODED_SECRETS: readonly BindingRule[] = [
  { name: /pass|pw/i, sinks: [boundSecret('hardcoded-password', namesPassword)] },
  { name: /(?:ur[il]|dsn|conn(?:ection)?_?str(?:ing)?)$/i, sinks: [EMBEDDED_PASSWORD] },
  { name: /secret|key|token/i, sinks: [boundSecret('hardcoded-key', namesKey)] },
];

/**
 * For an argument that an API uses as a password or key, such as the second of `jwt.sign(claims, key)`. A constant
 * that has a telling name is left to `HARDCODED_SECRETS`, which reports it where it is written.
 */
export function secretArgument(weakness: SecretWeakness, at: NonNullable<SinkModel['at']>): SinkModel {
  const isHardcoded = (call: LibraryCall) => {
    const operand = operandFor(call, at);
    if (!operand) return false;
    const node = isExpression(operand.at) ? operand.at : undefined;
    const names = [operand.name ?? '', ...(node && node.op !== 'constant' ? wordsIn(node).split(', ') : [])];
    const literal = literalIn(node);
    const isNamed = (literal === undefined ? names : names.slice(0, 1)).some(
      (name) => namesKey(name) || namesPassword(name),
    );
    const text = literal ?? stringIn(operand.value);
    return !isNamed && text !== undefined && text.length >= MIN_LENGTH && !PLACEHOLDER.test(text);
  };
  return { weakness, at, when: (call) => operandFor(call, at) !== undefined, safe: (call) => !isHardcoded(call) };
}
