import { clearedByAlphabet, HAZARD, HTML, HTML_ESCAPED, UNTRUSTED } from '../../../analysis/hazards.ts';
import { type FormatSyntax, printfSyntax } from '../../../analysis/lexers/format.ts';
import { contains, indexOf, startsWith } from '../../../analysis/library/checks.ts';
import type { LibraryCall, Models, Operand } from '../../../analysis/library/model.ts';
import { objectOf, onArgument, receiverOf, remembered, stringAt, valueAt } from '../../../analysis/library/operands.ts';
import { matched, patternOf } from '../../../analysis/library/patterns.ts';
import * as string from '../../../analysis/library/strings.ts';
import { condition, equality } from '../../../analysis/solver/comparisons.ts';
import { exactItems, listOf } from '../../../analysis/solver/containers.ts';
import { without } from '../../../analysis/solver/join.ts';
import { assume } from '../../../analysis/solver/state.ts';
import { concatenate, stringified } from '../../../analysis/solver/strings.ts';
import { NOTHING_KNOWN, rulesOut } from '../../../analysis/solver/taint.ts';
import { constantOf, isStructured, primitiveIn, SCALAR, UNKNOWN, type Value } from '../../../analysis/solver/values.ts';
import { failure, parsedNumber, results } from './results.ts';

const TEXT = '{strings,bytes}';
const REGEXP = 'regexp.Regexp';

/** `%T` and `%t` print a type and a boolean. */
export const verbs: FormatSyntax = (format) =>
  printfSyntax(format).map((directive) =>
    /[TtpbU]/.test(format.charAt(directive.end - 1)) ? { ...directive, numeric: true } : directive,
  );

/** The first argument as a format, filled from the others. */
export function sprintf(call: LibraryCall): Value {
  const [receiver, ...rest] = call.args;
  const format = stringAt(call, 0) ?? '';
  const quoted = verbs(format).flatMap(({ argument, end }) => (format[end - 1] === 'q' ? [argument] : []));
  const args = rest.map((operand, index): Operand => {
    const value = operand.spread ? operand.value : stringified(call.run, operand.value);
    return { ...operand, value: quoted.includes(index) ? without(value, HAZARD.newline) : value };
  });
  return string.formatted(verbs)({ ...call, receiver, args });
}

export function sprint(call: LibraryCall): Value {
  return string.concatenated({ ...call, receiver: undefined });
}

export function sprintln({ run, at, args }: LibraryCall): Value {
  const values = args.flatMap(({ value }, index) => [value, constantOf(index < args.length - 1 ? ' ' : '\n')]);
  return concatenate(run, at, values, { spans: args.flatMap((operand) => [operand.at, undefined]) });
}

function replace(call: LibraryCall): Value | undefined {
  const [subject, , replacement, count] = call.args.map(({ value }) => value);
  // In a text that is not known, the replacement can be anywhere, which is seldom the very start.
  if (subject && !subject.taint && subject.kind === 'thing' && replacement?.taint) {
    return concatenate(call.run, call.at, [subject, replacement, subject]);
  }
  const reach = !count || primitiveIn(count) === -1 ? 'all' : 'first';
  return onArgument(0, string.replaced(reach))({ ...call, args: call.args.slice(0, 3) });
}

function replacePairs(call: LibraryCall): Value | undefined {
  const pairs = exactItems(remembered(receiverOf(call), 'pairs'))?.map((value) => ({ value, at: call.at })) ?? [];
  let text = valueAt(call, 0) ?? UNKNOWN;
  for (let index = 0; index < pairs.length; index += 2) {
    const step = { ...call, receiver: { value: text, at: call.at }, args: pairs.slice(index, index + 2) };
    text = string.replaced('all')(step) ?? text;
  }
  return text;
}

function replaceMatches(call: LibraryCall): Value | undefined {
  const [subject, replacement] = call.args;
  if (!call.receiver || !replacement) return undefined;
  return string.replaced('all', 'regex')({ ...call, receiver: subject, args: [call.receiver, replacement] });
}

function containsAny(call: LibraryCall): Value {
  const characters = stringAt(call, 1) ?? '';
  const cleared = clearedByAlphabet((character) => !characters.includes(character));
  return condition(NOTHING_KNOWN, rulesOut(valueAt(call, 0)?.taint, cleared));
}

const partOf = (call: LibraryCall) =>
  string.sliced({ ...call, receiver: call.args[0], args: [{ ...call, value: SCALAR }] });

function madeOf(call: LibraryCall): Value {
  const admitted = stringAt(call, 1) ?? '';
  const cleared = clearedByAlphabet((character) => admitted.includes(character));
  assume(call.run.state, rulesOut(valueAt(call, 0)?.taint, cleared));
  return UNKNOWN;
}

/** One character names no other site. A slice of one element can. */
function isShort(call: LibraryCall): Value {
  const taint = valueAt(call, 0)?.taint;
  const isText = taint !== undefined && (taint.hazards & HAZARD.structure) === 0;
  return condition(rulesOut(taint, isText ? HAZARD.redirectSlashes | HAZARD.redirectBackslash : 0));
}

function slice(call: LibraryCall): Value {
  const parts = string.split(call);
  return isStructured(parts) ? parts : listOf([parts], false);
}

export const text: Models = {
  'builtin.%madeOf': { evaluate: madeOf },
  'builtin.%startsWith': { evaluate: onArgument(0, startsWith) },
  'builtin.%isShort': { evaluate: isShort },
  'fmt.Sprintf': { evaluate: sprintf },
  'fmt.Sprint': { evaluate: sprint },
  'fmt.Sprintln': { evaluate: sprintln },
  'fmt.Errorf': { evaluate: (call) => failure(sprintf(call)) },

  [`${TEXT}.TrimSpace`]: { evaluate: onArgument(0, string.trimmed) },
  [`${TEXT}.ToLower`]: { evaluate: onArgument(0, string.lowerCased) },
  [`${TEXT}.ToUpper`]: { evaluate: onArgument(0, string.upperCased) },
  [`${TEXT}.{Title,ToTitle,Clone,ToValidUTF8,Repeat,Trim,TrimRight,TrimSuffix}`]: {
    evaluate: onArgument(0, string.respelled()),
  },
  [`${TEXT}.{TrimLeft,TrimPrefix,TrimFunc,CutPrefix,CutSuffix}`]: { evaluate: partOf },
  [`${TEXT}.Cut`]: { evaluate: (call) => results(call, [partOf(call), partOf(call), SCALAR]) },
  [`${TEXT}.{Split,SplitN,SplitAfter,SplitSeq,Fields}`]: { evaluate: onArgument(0, slice) },
  [`${TEXT}.Join`]: { evaluate: (call) => string.joined(call, valueAt(call, 0), valueAt(call, 1)) },
  [`${TEXT}.{Replace,ReplaceAll}`]: { evaluate: replace },
  'strings.NewReplacer': {
    evaluate: (call) => objectOf(call, 'strings.Replacer', { pairs: listOf(call.args.map(({ value }) => value)) }),
  },
  'strings.Replacer.Replace': { evaluate: replacePairs },
  [`${TEXT}.HasPrefix`]: { evaluate: onArgument(0, startsWith) },
  [`${TEXT}.{Contains,ContainsRune}`]: { evaluate: onArgument(0, contains) },
  [`${TEXT}.ContainsAny`]: { evaluate: containsAny },
  [`${TEXT}.{Index,IndexByte,IndexRune}`]: { evaluate: onArgument(0, indexOf) },
  [`${TEXT}.{EqualFold,Equal}`]: {
    evaluate: (call) => equality(call.run, onArgument(0, string.respelled())(call), valueAt(call, 1) ?? UNKNOWN),
  },
  [`${TEXT}.{HasSuffix,LastIndex,IndexAny,Count,Compare}`]: { scalar: true },

  'strconv.{Atoi,ParseInt,ParseUint,ParseFloat,ParseBool}': { evaluate: parsedNumber },
  'strconv.{Itoa,FormatInt,FormatUint,FormatFloat,FormatBool}': { scalar: true },
  'strconv.{Quote,QuoteToASCII}': { clears: HAZARD.newline | HAZARD.code },
  'strconv.Unquote': { restores: UNTRUSTED & ~HAZARD.structure },
  'github.com/spf13/cast.To{Int,Int32,Int64,Uint,Uint64,Float64,Bool}{,E}': { scalar: true },

  // Go's own patterns match in linear time. A hostile one can still change what a pattern means, or cause a panic.
  'regexp.MustCompile{,POSIX}': { sinks: [{ weakness: 'regex-injection', at: [0] }] },
  'regexp.{Compile{,POSIX},Match,MatchString}': {
    sinks: [{ weakness: 'regex-injection', at: [0], when: (call) => valueAt(call, 0)?.kind === 'text' }],
  },
  'regexp.{Compile,MustCompile}{,POSIX}': { evaluate: (call) => objectOf(call, REGEXP, { pattern: valueAt(call, 0) }) },
  'regexp.{Match,MatchString}': {
    evaluate: (call) => matched(patternOf(valueAt(call, 0)), valueAt(call, 1), 'anywhere'),
  },
  [`${REGEXP}.{Match{,String},Find{,All}{,String}{,Submatch}}`]: {
    evaluate: (call) => matched(patternOf(receiverOf(call)), valueAt(call, 0), 'anywhere'),
  },
  [`${REGEXP}.ReplaceAll{,Literal}{,String}`]: { evaluate: replaceMatches },
  [`${REGEXP}.{ReplaceAllStringFunc,Split}`]: { passes: [0] },
  'regexp.QuoteMeta': { clears: HAZARD.regex },

  'html.EscapeString': { clears: HTML_ESCAPED },
  'html.UnescapeString': { restores: HTML },
  'github.com/microcosm-cc/bluemonday.{NewPolicy,UGCPolicy,StrictPolicy}': {
    returns: 'github.com/microcosm-cc/bluemonday.Policy',
  },
  'github.com/microcosm-cc/bluemonday.Policy.*': { returns: 'receiver' },
  'github.com/microcosm-cc/bluemonday.Policy.Sanitize{,Bytes,Reader}': { clears: HTML },
  'github.com/gosimple/slug.Make': { clears: UNTRUSTED },
  'github.com/asaskevich/govalidator.Is{Alpha,Alphanumeric,Numeric,Int,UUID,UUIDv4,IP,IPv4,DNSName,Host,Hexadecimal,In}':
    {
      checks: UNTRUSTED,
    },
};
