import { anyElement, keys, rearranged, removed, values } from '../../../analysis/library/collections.ts';
import type { LibraryCall, Models } from '../../../analysis/library/model.ts';
import { onArgument, valueAt } from '../../../analysis/library/operands.ts';
import { callBack } from '../../../analysis/solver/calls.ts';
import { cellIn, entriesOf, itemsOf, KEYS, listOf, mapOf, REST, stored } from '../../../analysis/solver/containers.ts';
import { join, settled } from '../../../analysis/solver/join.ts';
import { derivedFrom } from '../../../analysis/solver/library-calls.ts';
import { elementOf, keyOf, readIndex } from '../../../analysis/solver/members.ts';
import { provedBy } from '../../../analysis/solver/state.ts';
import { knownInEither } from '../../../analysis/solver/taint.ts';
import { constantOf, hasRole, isStructured, SCALAR, UNKNOWN, type Value } from '../../../analysis/solver/values.ts';
import { callableAt, chosenFunction } from '../runtime/callables.ts';
import { appendTo, mergedArrays } from '../runtime/operators.ts';

const MAX_MAPPED_KEYS = 12;

const arrayAt = (call: LibraryCall, position: number) => valueAt(call, position) ?? UNKNOWN;
const elementAt = (call: LibraryCall, position: number) => elementOf(call.run, arrayAt(call, position), call.at);
const keyAt = (call: LibraryCall, position: number) => keyOf(call.run, arrayAt(call, position), call.at);

/** An array of which only the possible keys and values are known. */
function arrayOf(key: Value, value: Value): Value {
  const array = mapOf([]);
  cellIn(array, KEYS).value = key;
  cellIn(array, REST).value = value.kind === 'constant' ? constantOf(value.value, true) : value;
  return array;
}

/** The array at one position, with each value passed through the callable at another. Keys stay. */
export function mapped(call: LibraryCall, callablePosition: number, arrayPosition: number): Value {
  const callable = callableAt(call, callablePosition);
  const array = arrayAt(call, arrayPosition);
  const others = call.args.slice(2).map((_, index) => elementAt(call, index + 2));
  const convert = (value: Value) => callBack(call.run, callable, [value, ...others], call.at);
  const entries = hasRole(array, 'map') && !stored(array, REST) ? entriesOf(array) : [];
  if (entries.length > 0 && entries.length <= MAX_MAPPED_KEYS) {
    return mapOf(entries.map(([key, value]) => [key, convert(value)]));
  }
  return withElements(call, array, convert(elementAt(call, arrayPosition)));
}

/** An array with the keys of another. Each field of outside data stays data of its own, for a check of one to be no check of the rest. */
function withElements({ run, at }: LibraryCall, array: Value, element: Value): Value {
  const isPlain = element.kind !== 'text' && !isStructured(element);
  if (array.taint && element.taint && isPlain) return derivedFrom(run, at, [element], {});
  const entries = hasRole(array, 'map') && !stored(array, REST) ? entriesOf(array) : [];
  if (entries.length === 0) return arrayOf(keyOf(run, array, at), element);
  return mapOf(entries.map(([key, value]) => [key, value.taint ? element : value]));
}

/** One item for each entry of an array whose keys are all known. */
function listed(call: LibraryCall, item: (entry: [string, Value]) => Value): Value | undefined {
  const array = arrayAt(call, 0);
  return hasRole(array, 'map') && !stored(array, REST) && array.fields ? listOf(entriesOf(array).map(item)) : undefined;
}

function filter(call: LibraryCall): Value {
  const { run, at } = call;
  if (call.args.length !== 2) return arrayAt(call, 0);
  const element = elementAt(call, 0);
  const verdict = callBack(run, callableAt(call, 1), [element], at);
  const kept = settled(element, knownInEither(run.state.known, provedBy(verdict, true)));
  return kept === element ? arrayAt(call, 0) : arrayOf(keyAt(call, 0), kept);
}

function walk(call: LibraryCall): Value {
  callBack(call.run, callableAt(call, 1), [elementAt(call, 0), keyAt(call, 0)], call.at);
  return SCALAR;
}

function reduce(call: LibraryCall): Value {
  const initial = arrayAt(call, 2);
  return join([initial, callBack(call.run, callableAt(call, 1), [initial, elementAt(call, 0)], call.at)]);
}

/** Some of the elements of the first argument, perhaps in another order. */
function someOf(call: LibraryCall): Value {
  const array = arrayAt(call, 0);
  return hasRole(array, 'list') ? listOf(itemsOf(array), false) : array;
}

/** Only what is also in the second array, which is an allow-list if it is the program's own. */
function intersection(call: LibraryCall): Value {
  const element = elementAt(call, 1);
  return element.taint ? someOf(call) : listOf([element], false);
}

export const arrays: Models = {
  'php.{count,sizeof,array_sum,array_product,array_is_list}': { scalar: true },
  'php.{array_merge,array_merge_recursive,array_replace,array_replace_recursive}': { evaluate: mergedArrays },
  'php.%refilled': { evaluate: (call) => withElements(call, arrayAt(call, 0), arrayAt(call, 1)) },
  'php.array_push': { evaluate: onArgument(0, appendTo) },
  'php.array_unshift': { evaluate: onArgument(0, rearranged) },
  'php.array_pop': { evaluate: onArgument(0, removed(-1)) },
  'php.array_shift': { evaluate: onArgument(0, removed(0)) },
  'php.{current,reset,end,next,prev,pos,array_first,array_last}': { evaluate: onArgument(0, anyElement) },
  'php.{key,array_key_first,array_key_last}': { evaluate: (call) => keyAt(call, 0) },
  'php.each': { evaluate: (call) => listOf([keyAt(call, 0), elementAt(call, 0)]) },
  'php.array_keys': { evaluate: (call) => listed(call, ([key]) => constantOf(key)) ?? onArgument(0, keys)(call) },
  'php.array_values': { evaluate: (call) => listed(call, ([, value]) => value) ?? onArgument(0, values)(call) },
  'php.{array_slice,array_splice,array_reverse,array_unique,array_pad,array_diff,array_diff_key,array_diff_assoc}': {
    evaluate: someOf,
  },
  'php.{iterator_to_array,array_change_key_case,get_object_vars}': { evaluate: someOf },
  'php.array_intersect_key': { evaluate: (call) => arrayOf(keyAt(call, 1), elementAt(call, 0)) },
  'php.array_intersect': { evaluate: intersection },
  'php.array_chunk': { evaluate: (call) => listOf([someOf(call)], false) },
  'php.array_flip': { evaluate: (call) => arrayOf(elementAt(call, 0), keyAt(call, 0)) },
  'php.array_combine': { evaluate: (call) => arrayOf(elementAt(call, 0), elementAt(call, 1)) },
  'php.array_fill_keys': { evaluate: (call) => arrayOf(elementAt(call, 0), arrayAt(call, 1)) },
  'php.array_fill': { evaluate: (call) => listOf([arrayAt(call, 2)], false) },
  'php.range': { evaluate: () => listOf([SCALAR], false) },
  'php.array_column': {
    evaluate: (call) => listOf([readIndex(call.run, elementAt(call, 0), arrayAt(call, 1), call.at)], false),
  },
  'php.array_map': { sinks: [chosenFunction(0)], evaluate: (call) => mapped(call, 0, 1) },
  'php.array_filter': { sinks: [chosenFunction(1)], evaluate: filter },
  'php.array_reduce': { sinks: [chosenFunction(1)], evaluate: reduce },
  'php.{array_walk,array_walk_recursive}': { sinks: [chosenFunction(1)], evaluate: walk },
  'php.{usort,uasort,uksort}': { sinks: [chosenFunction(1)], scalar: true },
  'php.{sort,rsort,shuffle,natsort}': {
    evaluate: (call) => rearranged({ ...call, receiver: call.args[0], args: [] }) && SCALAR,
  },
  stdClass: { evaluate: () => mapOf([]) },
  '{ArrayObject,ArrayIterator}': { evaluate: (call) => valueAt(call, 0) ?? mapOf([]) },
};
