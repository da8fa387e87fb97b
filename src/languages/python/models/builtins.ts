import { UNTRUSTED } from '../../../analysis/hazards.ts';
import * as collection from '../../../analysis/library/collections.ts';
import type { LibraryCall, Models } from '../../../analysis/library/model.ts';
import { onArgument, receiverOf, stringAt, valueAt } from '../../../analysis/library/operands.ts';
import { asText, sliced } from '../../../analysis/library/strings.ts';
import { callValue } from '../../../analysis/solver/calls.ts';
import { typeCheck } from '../../../analysis/solver/comparisons.ts';
import { listOf } from '../../../analysis/solver/containers.ts';
import { join } from '../../../analysis/solver/join.ts';
import { elementOf, readIndex } from '../../../analysis/solver/members.ts';
import { numberFrom } from '../../../analysis/solver/strings.ts';
import { constantOf, SCALAR, UNKNOWN, type Value } from '../../../analysis/solver/values.ts';

function isInstance(call: LibraryCall): Value {
  const type = valueAt(call, 1);
  return typeCheck(valueAt(call, 0) ?? UNKNOWN, (type?.kind === 'thing' && type.api?.member) || '');
}

/** `mapping.get(key, default, type=int)`, as Werkzeug's mappings allow. */
function get(call: LibraryCall): Value | undefined {
  const value = collection.lookedUp(call);
  const type = valueAt(call, 'type', 2);
  return value && type?.kind === 'thing' && type.api?.model?.scalar ? numberFrom([value]) : value;
}

function zipped(call: LibraryCall): Value {
  return listOf([listOf(call.args.map(({ value, at }) => elementOf(call.run, value, at)))], false);
}

const withFunctionFirst = (kind: 'map' | 'filter') => onArgument(1, collection.iterated(kind));

export const builtins: Models = {
  'builtins.{int,float}': { scalar: true, asserts: UNTRUSTED },
  'builtins.{bool,abs,round,ord,hash,id,sum,any,all,hex,hasattr,callable,range}': { scalar: true },
  'builtins.len': {
    evaluate(call) {
      const value = valueAt(call, 0);
      return value?.kind === 'constant' ? constantOf(String(value.value).length, value.assumed) : SCALAR;
    },
  },
  'builtins.{str,bytes,bytearray,unicode,format}': { evaluate: onArgument(0, asText) },
  'builtins.{list,tuple,set,frozenset,iter}': { evaluate: collection.newList },
  'builtins.{sorted,reversed}': {
    evaluate: (call) => listOf([elementOf(call.run, valueAt(call, 0) ?? UNKNOWN, call.at)], false),
  },
  '{builtins.dict,collections.OrderedDict,collections.defaultdict}': { evaluate: collection.newMap },
  'builtins.{min,max}': { evaluate: (call) => join(call.args.map(({ value }) => value)) },
  'builtins.next': { evaluate: onArgument(0, collection.anyElement) },
  'builtins.enumerate': {
    evaluate: (call) => zipped({ ...call, args: [{ value: SCALAR, at: call.at }, ...call.args.slice(0, 1)] }),
  },
  'builtins.zip': { evaluate: zipped },
  'builtins.map': { evaluate: withFunctionFirst('map') },
  'builtins.filter': { evaluate: withFunctionFirst('filter') },
  'builtins.isinstance': { evaluate: isInstance },
  'builtins.getattr': {
    evaluate(call) {
      const member = readIndex(call.run, valueAt(call, 0) ?? UNKNOWN, valueAt(call, 1) ?? UNKNOWN, call.at);
      return stringAt(call, 1) === undefined && !member.taint ? UNKNOWN : member;
    },
  },
  'builtins.{print,type}': { passes: [] },
  'builtins.{eval,exec,compile}': { sinks: [{ weakness: 'code-injection', at: [0, 'source'] }] },
  'builtins.{exit,quit}': { aborts: true },
  'sys.exit': { aborts: true },
  '{ast.literal_eval,json.loads}': { preserves: true, sinks: [{ weakness: 'code-injection', safe: true }] },
  '{contextlib.closing,copy.copy,copy.deepcopy}': { evaluate: (call) => valueAt(call, 0) },
  'typing.cast': { evaluate: (call) => valueAt(call, 1) },
  '{asyncio.to_thread,starlette.concurrency.run_in_threadpool,fastapi.concurrency.run_in_threadpool}': {
    evaluate: onArgument(0, (call) => callValue(call.run, receiverOf(call), call)),
  },
  '{typing.Literal,enum.Enum,enum.StrEnum,enum.IntEnum,decimal.Decimal,pydantic.PositiveInt,pydantic.UUID4}': {
    scalar: true,
  },
  '{uuid.UUID,ipaddress.ip_address,ipaddress.ip_network,ipaddress.IPv4Address,ipaddress.IPv6Address}': {
    clears: UNTRUSTED,
    asserts: UNTRUSTED,
  },
  'datetime.{date,datetime,time}.{strptime,fromisoformat}': { clears: UNTRUSTED, asserts: UNTRUSTED },
  'datetime.{date,datetime,time,timedelta}': { clears: UNTRUSTED },

  '*.get': { evaluate: get },
  '*.{getlist,getall}': { evaluate: collection.lookedUp },
  '*.{append,add}': { evaluate: collection.pushed },
  '*.extend': { evaluate: collection.extended },
  '*.{insert,sort,reverse,appendleft}': { evaluate: collection.rearranged },
  '*.pop': { evaluate: collection.removed(-1) },
  '*.remove': { evaluate: collection.removed(0) },
  '*.update': { evaluate: collection.merged },
  '*.setdefault': { evaluate: collection.put },
  '*.keys': { evaluate: collection.keys },
  '*.values': { evaluate: collection.values },
  '*.items': { evaluate: collection.entries },
  '*.{copy,to_dict,dict,model_dump}': { evaluate: collection.itself },
  '*.[:]': { evaluate: sliced },
};
