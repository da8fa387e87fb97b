import type { Primitive } from '../ir.ts';
import { cellIn, NOTE, stored } from '../solver/containers.ts';
import { alternatives } from '../solver/join.ts';
import { operandAt } from '../solver/library-calls.ts';
import { hasRole, primitiveIn, stringIn, type Thing, thingOf, UNKNOWN, type Value } from '../solver/values.ts';
import type { LibraryCall, Slot } from './model.ts';

/** The value in the first slot that the call fills. */
export function valueAt(call: LibraryCall, ...slots: Slot[]): Value | undefined {
  return operandAt(call, slots)?.value;
}

export function stringAt(call: LibraryCall, ...slots: Slot[]): string | undefined {
  return stringIn(valueAt(call, ...slots));
}

export function receiverOf(call: LibraryCall): Value {
  return call.receiver?.value ?? UNKNOWN;
}

/** A named argument, or a member of an argument that is a map of options. */
export function optionOf(call: Pick<LibraryCall, 'run' | 'args'>, name: string): Value | undefined {
  const named = call.args.find((operand) => operand.name === name);
  if (named) return named.value;
  for (const value of call.args.flatMap((operand) => alternatives(operand.value, call.run.state.known))) {
    const member = hasRole(value, 'map') ? stored(value, name) : undefined;
    if (member) return member;
  }
  return undefined;
}

export function constantOption(call: Pick<LibraryCall, 'run' | 'args'>, name: string): Primitive | undefined {
  return primitiveIn(optionOf(call, name));
}

/** What a model's `remembers` has kept on an object. */
export function remembered(object: Value | undefined, name: string): Value | undefined {
  return object?.kind === 'thing' ? stored(object, NOTE + name) : undefined;
}

/** A new object of a modelled type, which remembers some values. */
export function objectOf(call: LibraryCall, type: string, notes: Record<string, Value | undefined> = {}): Thing {
  const object = thingOf('unknown', { api: call.run.apis.find(type) });
  for (const [name, value] of Object.entries(notes)) if (value) cellIn(object, NOTE + name).value = value;
  return object;
}

/** Lets behaviour written for `text.method(a)` serve `function(text, a)`. */
export function onArgument<Result>(position: number, behaviour: (call: LibraryCall) => Result) {
  return (call: LibraryCall): Result =>
    behaviour({ ...call, receiver: call.args[position], args: call.args.filter((_, index) => index !== position) });
}
