import type { Syntax } from '../../../analysis/syntax.ts';
import type { CallFixer, Emitter } from '../../../edits/emitter.ts';
import { linesOf, startsLine } from '../../../edits/layout.ts';
import { refuse } from '../../../edits/refused.ts';
import { childrenOf } from '../lowering.ts';
import { argumentsOf, definitionOf, insertBefore, methodName, pairNamed, statementOf } from './code.ts';
import { homeOf, useFeature } from './definitions.ts';
import { literal } from './strings.ts';

// Fixers that swap a call, or one of its options, for a safe one that does the same.

const EXPANDS = /^(?:noent|dtdload)$/;
const ERROR_TEXT = /^(?:message|full_message|backtrace|inspect|to_s|class|name|join|first)$/;

const secureRandom: CallFixer = ({ draft, node }) => {
  const method = node.field('method') ?? node;
  const last = argumentsOf(node).at(-1);
  if (node.type === 'simple_symbol') return undefined;
  if (/\bsrand\b|Random\.new\([^)]/.test(draft.file.text)) {
    refuse(
      'random-seeded',
      'The generator is seeded, so its sequence may be meant to repeat. Give the secret a generator of its own.',
    );
  }
  useFeature(draft, 'securerandom');
  if (method.text !== 'sample' && method.text !== 'shuffle') {
    draft.replace(
      { start: node.start, end: method.end },
      `SecureRandom.${method.text === 'rand' ? 'random_number' : method.text}`,
    );
  } else if (last) draft.insertItemAfter(last, 'random: SecureRandom');
  else draft.replace({ start: method.end, end: node.end }, '(random: SecureRandom)');
  return { summary: 'Take the value from a secure generator' };
};

const safeLoader: CallFixer = ({ draft, node, sink }) => {
  const [data, ...options] = argumentsOf(node);
  const method = node.field('method');
  if (!data || !method || options.length > 0) return undefined;
  if (sink.api.startsWith('JSON.')) {
    draft.insertItemAfter(data, 'nil, create_additions: false');
    return { summary: 'Stop the JSON parser from making objects' };
  }
  if (sink.api.startsWith('Marshal.')) {
    useFeature(draft, 'json');
    draft.replace({ start: node.start, end: method.end }, 'JSON.parse');
    return {
      summary: 'Read the data as JSON',
      risk: 'Whatever writes the data must write JSON too, and objects come back as hashes with string keys.',
    };
  }
  if (!/^(?:YAML|Psych)\.(?:unsafe_)?load$/.test(sink.api)) return undefined;
  useFeature(draft, 'date');
  draft.replace(method, 'safe_load');
  draft.insertItemAfter(data, 'permitted_classes: [Symbol, Date, Time], aliases: true');
  const writesObjects = /!ruby\/|to_yaml|(?:YAML|Psych)\.dump/.test(draft.file.text);
  return {
    summary: 'Load plain YAML data only',
    risk: writesObjects ? 'The program writes YAML itself. Permit the classes of any objects in it.' : undefined,
  };
};

const noEntities: CallFixer = ({ draft, node }) => {
  const block = node.field('block');
  const switches = block?.findAll((each) => EXPANDS.test(methodName(each) ?? '')) ?? [];
  const statements = childrenOf(block?.field('body'));
  const isOnlySwitches = (statement: Syntax) => /^\w+(?:\.(?:noent|dtdload))+$/.test(statement.text);
  if (block && statements.every(isOnlySwitches)) {
    draft.replace({ start: node.field('arguments')?.end ?? block.start, end: block.end }, '');
  } else if (switches.length > 0) {
    for (const statement of statements.filter(isOnlySwitches)) draft.replace(linesOf(draft.file, statement), '');
    for (const each of switches.filter((call) => !isOnlySwitches(statementOf(call)))) {
      draft.replace({ start: each.field('receiver')?.end ?? each.start, end: each.end }, '');
    }
  } else {
    const flags = node.findAll(({ type, text }) => type === 'constant' && /^(?:NOENT|DTDLOAD)$/.test(text));
    if (flags.length === 0) return undefined;
    for (const flag of flags) draft.replace(flag, 'NONET');
  }
  return { summary: 'Stop the XML parser from loading entities' };
};

const plainFilter: CallFixer = ({ draft, node, sink }) => {
  const [first] = argumentsOf(node);
  const pairs = (first?.type === 'hash' ? childrenOf(first) : argumentsOf(node)).filter(({ type }) => type === 'pair');
  const values = pairs
    .flatMap((pair) => pair.field('value') ?? [])
    .filter((value) => /^params(?:\[[^[\]]+\])+$/.test(definitionOf(value).text));
  if (values.length === 0 || sink.convention?.script) return undefined;
  for (const value of values) draft.insert(value.end, '.to_s');
  const takesJson = homeOf(draft.file, node).framework !== 'sinatra';
  return {
    summary: 'Match the value as text, never as an operator',
    risk: takesJson ? 'A number or boolean from a JSON body is then matched as text.' : undefined,
  };
};

const verifyToken: CallFixer = ({ draft, node }) => {
  const [, key, verify, ...options] = argumentsOf(node);
  const signings = draft.file.root
    .findAll((each) => methodName(each) === 'encode' && each.field('receiver')?.text === 'JWT')
    .map(argumentsOf);
  const [signing, ...others] = new Map(
    signings.map(([, secret, algorithm]) => [`${secret?.text} ${algorithm?.text}`, { secret, algorithm }]),
  ).values();
  const algorithm = signing?.algorithm?.text ?? literal(draft.file, 'HS256');
  const isEvident =
    others.length === 0 &&
    /^['"]HS\d+['"]$/.test(algorithm) &&
    /^[A-Z][\w:]*$|^ENV\b/.test(signing?.secret?.text ?? '');
  if (
    !key ||
    verify?.type !== 'false' ||
    !signing?.secret ||
    !isEvident ||
    (key.type !== 'nil' && key.text !== signing.secret.text)
  ) {
    refuse(
      'jwt-key-unknown',
      'It is not evident which key signs the token. Pass that key and its algorithm, and turn verification on.',
    );
  }
  draft.replace(key, signing.secret.text);
  draft.replace(
    verify,
    options.length === 0 && !pairNamed(options, 'algorithm') ? `true, algorithm: ${algorithm}` : 'true',
  );
  return { summary: 'Verify the token with the key that signs it' };
};

/** The name that the nearest `rescue`, or error handler's block, gives the error. */
function errorVariable(node: Syntax): string | undefined {
  for (let scope = node.parent; scope; scope = scope.parent) {
    if (scope.type === 'rescue') return scope.field('variable')?.first?.text;
    if (/^(?:rescue_from|error)$/.test(methodName(scope) ?? ''))
      return scope.field('block')?.field('parameters')?.first?.text;
  }
  return undefined;
}

const hideError: CallFixer = ({ draft, node }) => {
  const { file } = draft;
  const error = errorVariable(node);
  const uses = node
    .findAll(({ type, text, role }) => type === 'identifier' && text === error && role !== 'method')
    .map((use) => {
      let whole = use;
      while (whole.role === 'receiver' && whole.parent && ERROR_TEXT.test(methodName(whole.parent) ?? ''))
        whole = whole.parent;
      return whole;
    });
  const [first, ...others] = uses.length === 0 && node.text === error ? [node] : uses;
  if (!first || uses.some(({ role }) => role === 'receiver') || !startsLine(file, statementOf(node).start))
    return undefined;
  for (const [index, use] of [first, ...others].entries()) {
    const text = index === 0 ? 'Internal error' : '';
    if (use.parent?.type === 'interpolation') draft.replace(use.parent, text);
    else
      draft.replace(use, use.text.endsWith('.backtrace') && use.parent?.type === 'pair' ? '[]' : literal(file, text));
  }
  const handler = node.enclosing(new Set(['rescue', 'do_block']))?.text ?? '';
  const log = homeOf(file, node).framework === 'rails' ? 'logger.error' : 'warn';
  if (!/\blogger\b|\bwarn\b/.test(handler)) insertBefore(draft, node, `${log}(${error}.full_message)`);
  const raisesOwn =
    /\braise\b|\.(?:save|create|update)!/.test(file.text) && uses.every(({ text }) => !text.includes('backtrace'));
  return {
    summary: 'Log the error’s details instead of sending them',
    risk: raisesOwn
      ? 'The program raises errors of its own, whose messages may be meant for users. Rescue those by their class first.'
      : undefined,
  };
};

export const SAFE_CALLS: Emitter['calls'] = {
  'weak-random': secureRandom,
  'unsafe-deserialization': safeLoader,
  xxe: noEntities,
  'nosql-injection': plainFilter,
  'jwt-unverified': verifyToken,
  'error-exposure': hideError,
};
