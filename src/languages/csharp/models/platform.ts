import { UNTRUSTED } from '../../../analysis/hazards.ts';
import { itself } from '../../../analysis/library/collections.ts';
import type { LibraryCall, Models } from '../../../analysis/library/model.ts';
import { onArgument, receiverOf, valueAt } from '../../../analysis/library/operands.ts';
import { asText } from '../../../analysis/library/strings.ts';
import { callBack } from '../../../analysis/solver/calls.ts';
import { condition, equality } from '../../../analysis/solver/comparisons.ts';
import { rulesOut } from '../../../analysis/solver/taint.ts';
import { SCALAR, TRUSTED, UNKNOWN, type Value } from '../../../analysis/solver/values.ts';
import { NUMBER_TYPE, TEXT_TYPE } from '../lower-types.ts';
import { giveOut, givesArgument } from './objects.ts';

const NUMBERS = 'System.{{,U}Int{16,32,64},Single,Double,Decimal,Boolean,Guid,Enum}';
const TIMES = 'System.{DateTime,DateTimeOffset,DateOnly,TimeOnly,TimeSpan}';

const equals = (call: LibraryCall) => equality(call.run, receiverOf(call), valueAt(call, 0) ?? UNKNOWN);

function tryParse(call: LibraryCall): Value {
  giveOut(call, SCALAR);
  return condition(rulesOut(valueAt(call, 0)?.taint, UNTRUSTED));
}

export const platform: Models = {
  [TEXT_TYPE]: {},
  [`{${NUMBER_TYPE},${NUMBERS},${TIMES}}`]: { scalar: true },
  [`{${NUMBERS},${TIMES},System.Net.IPAddress}.Parse{,Exact}`]: { scalar: true, asserts: UNTRUSTED },
  [`{${NUMBERS},${TIMES},System.Net.IPAddress}.TryParse{,Exact}`]: { evaluate: tryParse },
  [`${TIMES}.{Now,UtcNow,Today}`]: { getter: true, scalar: true },
  'System.Enum.{GetName,GetNames,GetValues}': { evaluate: () => TRUSTED },
  'System.Enum.IsDefined': { evaluate: (call) => condition(rulesOut(valueAt(call, -1)?.taint, UNTRUSTED)) },
  'System.Convert.To{{,U}Int{16,32,64},Single,Double,Decimal,Boolean,DateTime,Byte}': {
    scalar: true,
    asserts: UNTRUSTED,
  },
  'System.Convert.ToString': { evaluate: onArgument(0, asText) },
  'System.Char.Is{Digit,Letter,LetterOrDigit,Number,Ascii{Digit,Letter,LetterOrDigit,HexDigit}}': { checks: UNTRUSTED },
  'System.Math.{Abs,Min,Max,Round,Floor,Ceiling,Pow,Clamp}': { scalar: true },
  'System.Environment.{Exit,FailFast}': { aborts: true },
  'System.Environment.NewLine': { constant: '\n' },
  'System.Environment.StackTrace': { source: 'error' },
  'System.Diagnostics.StackTrace': { returnsSource: 'error' },
  'System.Threading.Tasks.{Task,ValueTask}.FromResult': { evaluate: givesArgument },
  'System.Threading.Tasks.Task.Run': {
    evaluate: (call) => callBack(call.run, valueAt(call, 0) ?? UNKNOWN, [], call.at),
  },
  'System.{Object,String}.Equals': { evaluate: onArgument(0, equals) },

  '*.Equals': { evaluate: equals },
  '*.{Clone,GetValueOrDefault,AsSpan,AsMemory}': {
    evaluate: (call) => (call.args.length === 0 ? itself(call) : undefined),
  },
  '*.GetType': { passes: [] },
  '*.{Length,Count,LongCount,HasValue,Port,HResult,Ticks,GetHashCode,CompareTo,LastIndexOf,EndsWith,Sum}': {
    scalar: true,
  },
  '*.Get{Int16,Int32,Int64,Double,Decimal,Boolean,Guid,DateTime}': { scalar: true },
};
