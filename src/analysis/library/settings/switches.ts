import type { WeaknessId } from '../../../model/weakness-id.ts';
import type { Primitive } from '../../ir.ts';
import { primitiveIn, type Value } from '../../solver/values.ts';
import type { BindingRule, LibraryCall, Operand, SinkModel, Slot } from '../model.ts';
import { optionOf, valueAt } from '../operands.ts';
import { conditionWords, functionWords, isExpression } from './surroundings.ts';

// Switches for TLS, JWT and CSRF checks, debug modes and the like. Each sink stands whichever way the switch is set.

/** An option's name (a named argument, or a member of a map of options), argument slots, or a way to find it. */
export type Switch = string | readonly Slot[] | ((call: LibraryCall) => Value | undefined);

export function switchValue(call: LibraryCall, where: Switch): Value | undefined {
  if (typeof where === 'function') return where(call);
  return typeof where === 'string' ? optionOf(call, where) : valueAt(call, ...where);
}

const OPT_IN: Partial<Record<WeaknessId, RegExp>> = {
  'tls-unverified':
    /verif|insecure|unsafe|validat|trust|\bforce\b|unauthorized|self signed|\b(?:ignore|skip) (?:tls|ssl)\b|\bcert(?:s|ificates?)?\b/,
  'debug-mode': /debug\b|\b(?:dev|development)\b/,
};

/** Code that turns a check off only when its user has asked for that decides nothing itself. */
export function isAskedFor(call: LibraryCall, weakness: WeaknessId): boolean {
  const conditions = conditionWords(call);
  // In `set_verification(value)` it is the function's name that says what is tested.
  return conditions !== '' && OPT_IN[weakness]?.test(`${conditions}, ${functionWords(call.run.frame)}`) === true;
}

/** A flaw when the switch is one of the `unsafe` constants. List `undefined` if leaving it out is unsafe too. */
export function unsafeWhen(weakness: WeaknessId, where: Switch, unsafe: readonly (Primitive | undefined)[]): SinkModel {
  return {
    weakness,
    setting: true,
    safe(call) {
      const value = switchValue(call, where);
      const isUnsafe = (!value || value.kind === 'constant') && unsafe.includes(primitiveIn(value));
      return !isUnsafe || isAskedFor(call, weakness);
    },
  };
}

/** `optionOff('tls-unverified', 'verify')`; for a setter or a `member=`, `optionOff('tls-unverified', [0])`. */
export function optionOff(weakness: WeaknessId, where: Switch): SinkModel {
  return unsafeWhen(weakness, where, [false, 0]);
}

/** `optionOn('debug-mode', 'debug')`. */
export function optionOn(weakness: WeaknessId, where: Switch): SinkModel {
  return unsafeWhen(weakness, where, [true, 1]);
}

function isLiteral(operand: Operand | undefined): boolean {
  return operand !== undefined && isExpression(operand.at) && operand.at.op === 'constant';
}

/**
 * For `Semantics.bindings`: a switch whose name says it all, wherever it is set.
 * `namedSwitch(/^InsecureSkipVerify$/, 'tls-unverified', [true])`.
 */
export function namedSwitch(name: RegExp, weakness: WeaknessId, unsafe: readonly Primitive[]): BindingRule {
  const safe = (call: LibraryCall) => {
    const [operand] = call.args;
    const isUnsafe = isLiteral(operand) && unsafe.some((each) => each === primitiveIn(operand?.value));
    return !isUnsafe || isAskedFor(call, weakness);
  };
  return { name, sinks: [{ weakness, at: [0], setting: true, safe }] };
}
