import type { Syntax } from '../../../analysis/syntax.ts';
import type { CallFixer, FixSite } from '../../../edits/emitter.ts';
import { refuse } from '../../../edits/refused.ts';
import type { SourceFile } from '../../../edits/source-file.ts';
import { literal } from './strings.ts';
import { argumentsOf, calledName, definitionsOf, isPositional } from './syntax.ts';

// Fixes that can change stored data, a protocol or a deployment, and so are offered for review.

const IS_OFF = /^(?:false|0|['"](?:0|off)['"])$/i;
/** What `setcookie` takes after its name and value. */
const COOKIE_DEFAULTS = ['0', "''", "''", 'false', 'false'];

function entryIn(node: Syntax, key: RegExp): Syntax | undefined {
  const [entry] = node.findAll((each) => each.type === 'array_element_initializer' && key.test(each.first?.text ?? ''));
  return entry?.children[1];
}

export const verifyTls: CallFixer = ({ draft, node }) => {
  const [, option, given] = calledName(node) === 'curl_setopt' ? argumentsOf(node) : [];
  const host = entryIn(node, /VERIFYHOST/);
  const switches = [given, host, entryIn(node, /VERIFYPEER|^['"]verify['"]$/), node];
  const off = switches.filter((each): each is Syntax => each !== undefined && IS_OFF.test(each.text));
  for (const each of off) draft.replace(each, each === host || option?.text.endsWith('HOST') ? '2' : 'true');
  const risk = 'A peer with a self-signed or expired certificate will be refused. Trust its authority instead.';
  return off.length > 0 ? { summary: 'Check the peer’s certificate', risk } : undefined;
};

export const protectForm: CallFixer = ({ draft, node }) => {
  if (!IS_OFF.test(node.text)) return undefined;
  draft.replace(node, 'true');
  return {
    summary: 'Turn CSRF protection on',
    risk: 'Clients that send no token, such as those of an API, will be refused.',
  };
};

/** Sets both flags that a call lacks, so that the fixes of its two findings are one and the same edit. */
function setCookieFlags({ draft, node }: FixSite, wanted: readonly ('secure' | 'httponly')[]): boolean {
  const args = argumentsOf(node);
  const options = args.find(({ type }) => type === 'array_creation_expression');
  const last = (options?.children ?? args).at(-1);
  if (!last || !isPositional(node)) return false;
  const isSession = calledName(node) === 'session_set_cookie_params';
  const positionOf = (flag: string) => (isSession ? 3 : 5) + Number(flag === 'httponly');
  const given = wanted.map((flag) =>
    options ? entryIn(options, new RegExp(`^.${flag}.$`, 'i')) : args[positionOf(flag)],
  );
  for (const value of given) if (value) draft.replace(value, 'true');
  const missing = wanted.filter((_, index) => !given[index]);
  if (missing.length === 0) return true;
  if (options) {
    draft.insertItemAfter(last, missing.map((flag) => `${literal(draft.file, flag)} => true`).join(', '));
    return true;
  }
  if (isSession || args.length < 2) return false;
  const positions = missing.map(positionOf);
  const added = COOKIE_DEFAULTS.map((code, index) => (positions.includes(index + 2) ? 'true' : code));
  draft.insertItemAfter(last, added.slice(args.length - 2, Math.max(...positions) - 1).join(', '));
  return true;
}

export function cookieFlag(flag: 'secure' | 'httponly'): CallFixer {
  return (site) => {
    const { draft, node } = site;
    const args = argumentsOf(node);
    const hasFlags =
      /secure|httponly/i.test(
        args
          .slice(2)
          .map(({ text }) => text)
          .join(),
      ) ||
      args.length > 5 ||
      calledName(node) === 'session_set_cookie_params';
    const isBoth = !hasFlags && !/[cx]srf/i.test(args[0]?.text ?? '');
    if (calledName(node) === 'ini_set' && args[1]) draft.replace(args[1], literal(draft.file, '1'));
    else if (!/cookie/.test(calledName(node)) || !setCookieFlags(site, isBoth ? ['secure', 'httponly'] : [flag]))
      return undefined;
    const risks = {
      secure: 'The cookie is no longer sent over plain HTTP.',
      httponly: 'Scripts can no longer read the cookie.',
    };
    return isBoth
      ? { summary: 'Set the cookie’s Secure and HttpOnly flags', risk: `${risks.secure} ${risks.httponly}` }
      : { summary: `Set the cookie’s ${flag === 'secure' ? 'Secure' : 'HttpOnly'} flag`, risk: risks[flag] };
  };
}

export const withoutObjects: CallFixer = ({ draft, node }) => {
  const [data, ...options] = argumentsOf(node);
  if (calledName(node) !== 'unserialize' || !data || options.length > 0) return undefined;
  draft.insertItemAfter(data, `[${literal(draft.file, 'allowed_classes')} => false]`);
  return {
    summary: 'Let unserialize make no objects',
    risk: 'Data that holds objects will no longer load. List their classes in allowed_classes.',
  };
};

export const strongerHash: CallFixer = ({ draft, node }) => {
  const [first] = argumentsOf(node);
  const callee = node.field('function');
  const algorithm = literal(draft.file, 'sha256');
  if (!first || !callee || !isPositional(node)) return undefined;
  if (/pass|pw/i.test(first.text))
    refuse('password-hash', 'A password needs password_hash and password_verify, and stored hashes need a migration.');
  if (/^(?:md5|sha1)$/.test(calledName(node))) {
    draft.replace(callee, 'hash');
    draft.insertItemBefore(first, algorithm);
  } else if (first.type.endsWith('string')) draft.replace(first, algorithm);
  else return undefined;
  return {
    summary: 'Hash with SHA-256',
    risk: 'The digest is longer, and will not match those that are stored or that other systems compute.',
  };
};

export const longerKey: CallFixer = ({ draft, node }) => {
  const bits = entryIn(node, /private_key_bits/) ?? argumentsOf(node)[0];
  if (bits?.type !== 'integer') return undefined;
  draft.replace(bits, '2048');
  return { summary: 'Generate a key of 2048 bits', risk: 'Keys, signatures and ciphertexts become longer.' };
};

/** The one value that a variable or a defined constant is given in the file. */
function literalBehind(file: SourceFile, node: Syntax): Syntax | undefined {
  const defines = (call: Syntax) =>
    call.type === 'function_call_expression' &&
    calledName(call) === 'define' &&
    argumentsOf(call)[0]?.text.slice(1, -1) === node.text;
  const constants =
    node.type === 'name' ? file.root.findAll(defines).flatMap((call) => argumentsOf(call)[1] ?? []) : [];
  const [only, ...others] = node.type === 'variable_name' ? definitionsOf(file, node) : constants;
  return others.length === 0 ? only : undefined;
}

export const fromEnvironment: CallFixer = ({ draft, sink }) => {
  const { file } = draft;
  const given = file.root.covering(sink.argument ?? sink);
  const value = literalBehind(file, given) ?? given;
  const isConstantExpression = value.enclosing(
    new Set(['const_element', 'property_element', 'simple_parameter', 'static_variable_declaration', 'attribute']),
  );
  // An unset variable gives false, which a loose comparison would take for an empty password.
  const isCompared = value.parent?.type === 'binary_expression';
  if (!value.type.endsWith('string') || isConstantExpression || isCompared) return undefined;
  const bound = sink.api.endsWith('=')
    ? sink.api
    : `${/mysql|PDO/.test(sink.api) ? 'DB_' : 'APP_'}${sink.weakness.replace('hardcoded-', '')}`;
  const name = bound
    .replace(/([a-z])([A-Z])/g, '$1_$2')
    .replace(/\W+/g, '_')
    .replace(/^_|_$/g, '')
    .toUpperCase();
  draft.replace(value, `getenv(${literal(file, name)})`);
  return {
    summary: `Read the secret from ${name}`,
    risk: `${name} must be set wherever the program runs. The old value stays in the history, so replace it.`,
  };
};
