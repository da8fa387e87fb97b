import { HAZARD } from '../../../analysis/hazards.ts';
import type { ApiModel, LibraryCall } from '../../../analysis/library/model.ts';
import { valueAt } from '../../../analysis/library/operands.ts';
import { join } from '../../../analysis/solver/join.ts';
import { partOf, readSource } from '../../../analysis/solver/members.ts';
import { stringIn, thingOf, unknownWith, type Value } from '../../../analysis/solver/values.ts';
import { OWN_PATH, requestText } from './request.ts';

// What the request objects of all frameworks have in common.

export function wholeInput({ run, at }: LibraryCall, type?: string): Value {
  return thingOf('unknown', {
    taint: readSource(run, 'data', at, 'input'),
    api: type ? run.apis.find(type) : undefined,
  });
}

/** One field. However it is read it is the same data, so a check of it holds for every read. */
export function inputNamed(call: LibraryCall, name: string | undefined): Value {
  const { taint } = wholeInput(call);
  return unknownWith(taint && partOf(call.run, taint, name, call.at));
}

/** `input(name, default)`, or all the fields when no name is given. */
export const INPUT: ApiModel = {
  evaluate(call) {
    const [name, fallback] = [valueAt(call, 0, 'key'), valueAt(call, 1, 'default')];
    if (!name) return wholeInput(call);
    const value = inputNamed(call, stringIn(name));
    return fallback?.taint ? join([value, fallback]) : value;
  },
};

export const HEADER: ApiModel = { evaluate: (call) => requestText(call, undefined, HAZARD.newline) };
/** The address that was requested. It leads back to this site. */
export const OWN_ADDRESS: ApiModel = { evaluate: (call) => requestText(call, undefined, OWN_PATH) };

/** Whether a value is all the fields of a request, rather than some that the program has picked. */
export function isWholeInput(value: Value | undefined): boolean {
  return value?.taint?.source === 'data';
}
