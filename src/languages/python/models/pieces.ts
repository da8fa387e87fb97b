import { clearedByAlphabet, HAZARD, PATH } from '../../../analysis/hazards.ts';
import type { LibraryCall } from '../../../analysis/library/model.ts';
import { receiverOf, stringAt, valueAt } from '../../../analysis/library/operands.ts';
import { split } from '../../../analysis/library/strings.ts';
import { listOf } from '../../../analysis/solver/containers.ts';
import { derivedFrom } from '../../../analysis/solver/library-calls.ts';
import { constantOf, primitiveIn, UNKNOWN, type Value } from '../../../analysis/solver/values.ts';

// Text that is cut in two at the last of some character, as a file's name is cut from its folder or its extension.

function halves({ run, at }: LibraryCall, text: Value, lastClears: number): [Value, Value] {
  return [derivedFrom(run, at, [text], {}), derivedFrom(run, at, [text], { clears: lastClears })];
}

/** `os.path.split` and `os.path.splitext`. The second half has no slash in it. */
export function splitPath(call: LibraryCall): Value {
  return listOf(halves(call, valueAt(call, 0) ?? UNKNOWN, PATH | HAZARD.pathUnresolved));
}

/** `text.rsplit(separator, 1)` and `text.rpartition(separator)`. The last piece lacks the separator. */
export function splitFromRight(call: LibraryCall): Value {
  const text = receiverOf(call);
  const separator = stringAt(call, 0, 'sep');
  const keepsSeparator = call.method === 'rpartition';
  const cutsOnce = keepsSeparator || primitiveIn(valueAt(call, 1, 'maxsplit')) === 1;
  if (!text.taint || !cutsOnce || separator?.length !== 1) return split(call);
  const lost = clearedByAlphabet((character) => character !== separator) & PATH;
  const [head, last] = halves(call, text, lost);
  return listOf(keepsSeparator ? [head, constantOf(separator, true), last] : [head, last]);
}
