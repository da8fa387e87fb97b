import type { LibraryCall, Operand } from '../../../analysis/library/model.ts';
import { isExpression } from '../../../analysis/library/settings/surroundings.ts';
import { entriesOf, store } from '../../../analysis/solver/containers.ts';
import { join } from '../../../analysis/solver/join.ts';
import type { Run } from '../../../analysis/solver/run.ts';
import { write } from '../../../analysis/solver/state.ts';
import {
  type Cell,
  constantOf,
  hasRole,
  isScalar,
  isStructured,
  SCALAR,
  type Scope,
  thingOf,
  UNKNOWN,
  type Value,
} from '../../../analysis/solver/values.ts';

/** A pointer is the value that it points to. One that has no fields to write to also knows its variable. */
const variables = new WeakMap<Value, Cell>();

/** The variable that an operand names. */
function cellOf(run: Run, operand: Operand | undefined): Cell | undefined {
  if (!operand || !isExpression(operand.at) || operand.at.op !== 'name') return undefined;
  const { name } = operand.at;
  let scope: Scope | undefined = run.scope;
  while (scope && !scope.variables.has(name)) scope = scope.parent;
  return scope?.variables.get(name);
}

function unsettled(value: Value): Value {
  if (value === UNKNOWN || (value.kind === 'constant' && !value.value)) return thingOf('unknown');
  return value.kind === 'constant' ? join([constantOf(value.value, true), UNKNOWN]) : { ...value };
}

/** Whoever has a variable's address can change it, so no constant in it may decide a branch. */
export function escaped({ run, args: [operand] }: LibraryCall): Value {
  if (!operand) return UNKNOWN;
  const { value } = operand;
  if (hasRole(value, 'instance')) {
    for (const [name, field] of entriesOf(value)) {
      if (field.kind === 'constant') store(run, value, name, constantOf(field.value, true));
    }
  }
  if (isStructured(value)) return value;
  if (isScalar(value) && !(value.kind === 'constant' && value.value === null)) return value.taint ? value : SCALAR;
  const pointer = unsettled(value);
  const cell = cellOf(run, operand);
  if (cell) variables.set(pointer, cell);
  return pointer;
}

/** `*pointer = value`. */
export function storeThrough(run: Run, pointer: Value | undefined, value: Value): Value {
  const cell = pointer && variables.get(pointer);
  if (cell) write(run.state, cell, value);
  return value;
}

export function assignTo(run: Run, variable: Operand | undefined, value: Value): Value {
  const cell = cellOf(run, variable);
  if (cell) write(run.state, cell, value);
  return value;
}
