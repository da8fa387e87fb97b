import { HAZARD } from '../../../analysis/hazards.ts';
import type { LibraryCall, Models, Operand, SinkModel } from '../../../analysis/library/model.ts';
import { objectOf, stringAt, valueAt } from '../../../analysis/library/operands.ts';
import { matched, type Pattern, patternOf } from '../../../analysis/library/patterns.ts';
import { replaced } from '../../../analysis/library/strings.ts';
import { callBack } from '../../../analysis/solver/calls.ts';
import { condition } from '../../../analysis/solver/comparisons.ts';
import { cellIn, entriesOf, exactItems } from '../../../analysis/solver/containers.ts';
import { without } from '../../../analysis/solver/join.ts';
import { derivedFrom } from '../../../analysis/solver/library-calls.ts';
import { provedBy } from '../../../analysis/solver/state.ts';
import { type Known, knownInEither, NOTHING_KNOWN, rulesOut } from '../../../analysis/solver/taint.ts';
import { constantOf, factsOf, hasRole, stringIn, UNKNOWN, type Value } from '../../../analysis/solver/values.ts';
import { callableAt } from '../runtime/callables.ts';
import { numbered } from './text.ts';

const DELIMITED = /^\s*[^\w\s\\]([^]*)[^\w\s\\]([a-zA-Z]*)$/;
const BRACKETS = /\\.|\[\^?\]?(?:\\.|[^\]])*\]|\(\?P?<\w+>|\(\??|\)/gs;
/** Patterns that find `..`, anywhere or as a whole part of a path. */
const DOTS = /^(?:\((?:\?:)?\^\|[[\]/\\]*\/[[\]/\\]*\))?\\\.\\\.(?:\((?:\?:)?[[\]/\\]*\/[[\]/\\]*\|\$\))?$/;
const MAX_REPLACEMENTS = 40;
const EMPTY = constantOf('');

function withoutDelimiters(value: Value | undefined): Pattern | undefined {
  const [, source, flags = ''] = DELIMITED.exec(stringIn(value) ?? '') ?? [];
  return source === undefined ? undefined : { source, flags };
}

/** The older `ereg` functions take a pattern without delimiters. */
function patternIn(call: LibraryCall, value: Value | undefined): Pattern | undefined {
  return call.method.startsWith('preg') ? withoutDelimiters(value) : patternOf(value);
}

/** What it proves that a value matches a `preg` pattern. */
export function provedByPattern(pattern: Value, subject: Value): Known {
  return provedBy(matched(withoutDelimiters(pattern), subject, 'anywhere'), true);
}

function compiled(call: LibraryCall, pattern: Pattern | undefined): Value {
  if (!pattern) return UNKNOWN;
  return objectOf(call, 'php.%pattern', { pattern: constantOf(pattern.source), flags: constantOf(pattern.flags) });
}

/** Each numbered group holds only what its own part of the pattern matches. */
function withGroups(call: LibraryCall, groups: Value): Value {
  const source = patternIn(call, valueAt(call, 0))?.source ?? '';
  if (groups.kind !== 'thing' || !groups.taint) return groups;
  const open: { start: number; number: number | undefined }[] = [];
  let count = 0;
  for (const { 0: token, index } of source.matchAll(BRACKETS)) {
    if (token.startsWith('(')) open.push({ start: index + token.length, number: token === '(?' ? undefined : ++count });
    const group = token === ')' ? open.pop() : undefined;
    if (group?.number === undefined) continue;
    const pattern = { source: source.slice(group.start, index), flags: '' };
    cellIn(groups, String(group.number)).value = matched(pattern, valueAt(call, 1), 'whole');
  }
  return groups;
}

function match(call: LibraryCall): Value {
  const groups = matched(patternIn(call, valueAt(call, 0)), valueAt(call, 1), 'anywhere');
  if (call.args.length > 2) return withGroups(call, groups);
  const { whenTrue = NOTHING_KNOWN, whenFalse = NOTHING_KNOWN } = factsOf(groups) ?? {};
  const findsDots = groups.taint !== undefined && DOTS.test(patternIn(call, valueAt(call, 0))?.source ?? '');
  const noDots = rulesOut(valueAt(call, 1)?.taint, findsDots ? HAZARD.pathDots | HAZARD.pathUnresolved : 0);
  return condition(whenTrue, knownInEither(whenFalse, noDots));
}

type Pair = [search: Value, replacement: Value];

function pairsOf(search: Value = UNKNOWN, replacement: Value = UNKNOWN): Pair[] {
  const replacements = exactItems(replacement);
  const searches = exactItems(search);
  if (!searches || searches.length > MAX_REPLACEMENTS) return [[search, replacement]];
  return searches.map((each, index) => [each, replacements ? (replacements[index] ?? EMPTY) : replacement]);
}

function replaceEach(call: LibraryCall, subject: Operand | undefined, pairs: readonly Pair[]): Value {
  const { at } = call;
  const once = call.args.length > 3 && call.method === 'preg_replace' && valueAt(call, 3)?.kind === 'constant';
  return pairs.reduce((text, [search, replacement]) => {
    const args = [search, replacement].map((value, index) => ({ value, at: call.args[index]?.at ?? at }));
    const step = { ...call, receiver: { value: text, at: subject?.at ?? at }, args };
    return replaced(once ? 'first' : 'all')(step) ?? text;
  }, subject?.value ?? UNKNOWN);
}

/** Several characters that are removed one by one can take a hazard away that none of them does alone. */
function replaceText(call: LibraryCall, subject: Operand | undefined, pairs: readonly Pair[]): Value {
  if (!subject?.value.taint) return replaceEach(call, subject, pairs);
  const texts = pairs.map(([search, replacement]) => [stringIn(search) ?? '', stringIn(replacement)] as const);
  const added = texts.map(([, replacement]) => replacement).join('');
  const removed = texts.flatMap(([search]) => (search.length === 1 && !added.includes(search) ? [search] : []));
  const source = `[${removed.map((character) => character.replace(/[\\\]^-]/, '\\$&')).join('')}]`;
  const together: Pair[] = removed.length > 1 ? [[compiled(call, { source, flags: '' }), EMPTY]] : [];
  const changed = replaceEach(call, subject, [...pairs, ...together]);
  const result = /&#?\w+;/.test(added) ? derivedFrom(call.run, call.at, [changed], { opaque: true }) : changed;
  // Taking out `../` can leave a new `../` behind. Taking out `..` last cannot.
  const [last, lastReplacement] = texts.at(-1) ?? [];
  return last === '..' && lastReplacement?.includes('.') === false ? without(result, HAZARD.pathDots) : result;
}

function translate(call: LibraryCall): Value {
  const [from, to] = [valueAt(call, 1), stringAt(call, 2)];
  const characters = (stringIn(from) ?? '').split('');
  const pairs = hasRole(from, 'map')
    ? entriesOf(from).map(([key, value]): Pair => [constantOf(key), value])
    : characters.map((each, index): Pair => [constantOf(each), constantOf(to?.[index] ?? each)]);
  const isKnown = pairs.length > 0 && pairs.length <= MAX_REPLACEMENTS;
  return replaceText(call, call.args[0], isKnown ? pairs : [[UNKNOWN, from ?? UNKNOWN]]);
}

function replacePattern(call: LibraryCall): Value {
  const pairs = pairsOf(valueAt(call, 0), valueAt(call, 1));
  return replaceEach(
    call,
    call.args[2],
    pairs.map(([pattern, replacement]) => [compiled(call, patternIn(call, pattern)), replacement]),
  );
}

function replaceByCallback(call: LibraryCall): Value {
  const { run, at } = call;
  const subject = valueAt(call, 2) ?? UNKNOWN;
  const groups = matched(patternIn(call, valueAt(call, 0)), subject, 'anywhere');
  return derivedFrom(run, at, [subject, callBack(run, callableAt(call, 1), [groups], at)], { opaque: true });
}

const PATTERN: SinkModel = { weakness: 'regex-injection', at: [0, 'pattern'] };

/** Before PHP 7, the `e` modifier ran the replacement as code. */
function evaluated(position: number): SinkModel {
  return {
    weakness: 'code-injection',
    at: [position],
    when: (call) => patternIn(call, valueAt(call, 0))?.flags.includes('e') === true,
  };
}

export const patterns: Models = {
  'php.%pattern': {},
  'php.{preg_match,preg_match_all,ereg,eregi,mb_ereg}': { sinks: [PATTERN], evaluate: match },
  'php.{preg_replace,preg_filter,ereg_replace,eregi_replace,mb_ereg_replace}': {
    sinks: [PATTERN, evaluated(1), evaluated(2)],
    evaluate: replacePattern,
  },
  'php.preg_replace_callback': { sinks: [PATTERN], evaluate: replaceByCallback },
  'php.preg_split': { sinks: [PATTERN], evaluate: (call) => numbered(call, valueAt(call, 1) ?? UNKNOWN) },
  'php.preg_grep': { sinks: [PATTERN], passes: [1], clears: HAZARD.structure },
  'php.{preg_quote,quotemeta}': { passes: [0], clears: HAZARD.regex },
  'php.{str_replace,str_ireplace}': {
    evaluate: (call) => replaceText(call, call.args[2], pairsOf(valueAt(call, 0), valueAt(call, 1))),
  },
  'php.strtr': { evaluate: translate },
};
