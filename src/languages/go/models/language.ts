import { contains, indexOf } from '../../../analysis/library/checks.ts';
import * as collection from '../../../analysis/library/collections.ts';
import type { LibraryCall, Models } from '../../../analysis/library/model.ts';
import { objectOf, onArgument, receiverOf, remembered, valueAt } from '../../../analysis/library/operands.ts';
import { isExpression, lastName } from '../../../analysis/library/settings/surroundings.ts';
import { asText, sliced } from '../../../analysis/library/strings.ts';
import { exactItems, itemsOf, listOf, mapOf } from '../../../analysis/solver/containers.ts';
import { elementOf, readIndex } from '../../../analysis/solver/members.ts';
import {
  constantOf,
  hasRole,
  isStructured,
  primitiveIn,
  SCALAR,
  stringIn,
  UNKNOWN,
  type Value,
} from '../../../analysis/solver/values.ts';
import { declareInterface } from './interfaces.ts';
import { assignTo, escaped, storeThrough } from './pointers.ts';
import { failure, RESULTS, reportedError, resultAt, results, sameAs, strictParser } from './results.ts';
import { newStruct, promoted, sliceOf } from './structs.ts';

const CONTEXT = 'context.Context';

const first = (call: LibraryCall) => valueAt(call, 0) ?? UNKNOWN;

function zero(call: LibraryCall): Value {
  const type = first(call);
  if (hasRole(type, 'class')) return newStruct(call, type);
  // `new` also takes a value.
  if (!hasRole(type, 'imported')) return type.kind === 'thing' && !type.taint ? UNKNOWN : type;
  const { api } = type;
  if (api?.model?.scalar) return SCALAR;
  return api && (api.members.size > 0 || api.like) ? objectOf(call, api.name) : UNKNOWN;
}

/** A conversion to a named slice, map, string or function type, or a literal of one. */
export function plain(call: LibraryCall): Value {
  const { at, args } = call;
  if (!('construct' in at && at.construct)) return first(call);
  const isMap = args.length === 0 || args.some(({ name }) => name);
  return isMap ? mapOf(args.map(({ name = '', value }) => [name, value])) : listOf(args.map(({ value }) => value));
}

function copyOf({ run, at }: LibraryCall, slice: Value): Value {
  if (hasRole(slice, 'list')) return listOf(itemsOf(slice), exactItems(slice) !== undefined);
  if (slice.kind === 'constant' && slice.value === null) return listOf([]);
  // Bytes that are text stay in one piece.
  return listOf([isStructured(slice) ? elementOf(run, slice, at) : slice], false);
}

function appended(call: LibraryCall): Value | undefined {
  return collection.pushed({ ...call, receiver: { value: copyOf(call, receiverOf(call)), at: call.at } });
}

function grown(call: LibraryCall): Value | undefined {
  return collection.pushed(call) ?? assignTo(call.run, call.receiver, appended(call) ?? UNKNOWN);
}

/** A context's key is a constant, a variable or a literal of a private type, which its spelling tells apart. */
function keyAt({ args }: LibraryCall, position: number): string {
  const { value, at } = args[position] ?? {};
  return stringIn(value) ?? (at && isExpression(at) ? lastName(at.op === 'call' ? at.callee : at) : '');
}

function contextWith(call: LibraryCall): Value {
  return objectOf(call, CONTEXT, { parent: first(call), key: constantOf(keyAt(call, 1)), value: valueAt(call, 2) });
}

function contextValue(call: LibraryCall): Value {
  const key = keyAt(call, 0);
  for (let context: Value | undefined = receiverOf(call); context; context = remembered(context, 'parent')) {
    if (key !== '' && stringIn(remembered(context, 'key')) === key) return remembered(context, 'value') ?? UNKNOWN;
  }
  return UNKNOWN;
}

export const language: Models = {
  [RESULTS]: {},
  'builtin.%results': {
    evaluate: (call) =>
      results(
        call,
        call.args.map(({ value }) => value),
      ),
  },
  'builtin.%result': {
    evaluate(call) {
      const [position, count] = [1, 2].map((slot) => Number(primitiveIn(valueAt(call, slot))));
      return resultAt(call, first(call), position ?? 0, count ?? 0);
    },
  },
  'builtin.%failure': { evaluate: (call) => failure(first(call)) },
  'builtin.%outcome': { evaluate: (call) => reportedError(first(call)) },
  'builtin.%zero': { evaluate: zero },
  'builtin.%escaped': { evaluate: escaped },
  'builtin.%store': { evaluate: (call) => storeThrough(call.run, first(call), valueAt(call, 1) ?? UNKNOWN) },
  'builtin.%sliceOf': { evaluate: (call) => sliceOf(first(call)) },
  'builtin.%plain': { evaluate: plain },
  'builtin.%interface': { evaluate: (call) => declareInterface(call) ?? objectOf(call, 'builtin.%plain') },
  'builtin.%promoted': { evaluate: promoted },
  'builtin.%instantiated': {
    evaluate(call) {
      const target = first(call);
      const isGeneric = hasRole(target, 'function') || hasRole(target, 'imported');
      return isGeneric ? target : readIndex(call.run, target, valueAt(call, 1) ?? UNKNOWN, call.at);
    },
  },
  'builtin.%slice': { evaluate: onArgument(0, sliced) },
  'builtin.%send': { evaluate: onArgument(0, collection.pushed) },
  '*.append': { evaluate: grown },

  'builtin.append': { evaluate: onArgument(0, appended) },
  'builtin.copy': { evaluate: (call) => void onArgument(0, collection.extended)(call), scalar: true },
  'builtin.{new,make}': { evaluate: zero },
  'builtin.string': { evaluate: onArgument(0, asText) },
  'builtin.{any,error}': sameAs(),
  'builtin.{{,u}int{,8,16,32,64},uintptr,float32,float64,bool,byte,rune,len,cap}': { scalar: true },
  'builtin.{delete,clear,close,print,println,recover}': { passes: [] },
  '{builtin.panic,os.Exit,runtime.Goexit}': { aborts: true },

  'errors.New': { evaluate: (call) => failure(first(call)) },
  'errors.{Is,As}': { scalar: true },
  'github.com/pkg/errors.{Wrap,Wrapf,WithStack,WithMessage,Cause}': sameAs(),
  'runtime/debug.Stack': { returnsSource: 'error' },

  'slices.Contains': { evaluate: onArgument(0, contains) },
  'slices.Index': { evaluate: onArgument(0, indexOf) },
  'slices.ContainsFunc': { evaluate: onArgument(0, collection.iterated('some')) },
  'slices.{Clone,Compact,Sorted,Collect,Values}': sameAs(),
  'maps.Keys': { evaluate: onArgument(0, collection.keys) },
  'maps.Values': { evaluate: onArgument(0, collection.values) },
  'maps.Clone': sameAs(),
  'maps.Copy': { evaluate: onArgument(0, collection.merged) },
  '{golang.org/x/exp/slices,github.com/samber/lo}': { like: 'slices' },

  // A context hands a value only to those who ask for its key, so passing one on spreads nothing.
  'context.WithValue': { evaluate: contextWith },
  'context.{Background,TODO}': { returns: CONTEXT },
  'context.{WithCancel,WithTimeout,WithDeadline,WithoutCancel}': sameAs(),
  [`${CONTEXT}.Value`]: { evaluate: contextValue },

  'sync.Map.Store': { absorbs: true },
  'sync.Map.{Load,LoadOrStore,LoadAndDelete}': { evaluate: (call) => elementOf(call.run, receiverOf(call), call.at) },

  'time.{Time,Duration,Month,Now,Unix,Since}': { scalar: true },
  'time.{Parse,ParseInLocation}': strictParser(1),
  'time.ParseDuration': strictParser(),
  'github.com/{google/uuid,gofrs/uuid,satori/go.uuid}.{UUID,New,NewString,MustParse,FromStringOrNil}': { scalar: true },
  'github.com/{google/uuid,gofrs/uuid,satori/go.uuid}.{Parse,FromString}': strictParser(),
};
