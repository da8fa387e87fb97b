import { HAZARD, UNTRUSTED } from '../../../analysis/hazards.ts';
import type { ApiModel, LibraryCall, Operand, SinkModel } from '../../../analysis/library/model.ts';
import { remembered } from '../../../analysis/library/operands.ts';
import { isExpression } from '../../../analysis/library/settings/surroundings.ts';
import { KEYS, NOTE, REST, store, storeAlso, stored, taintIn } from '../../../analysis/solver/containers.ts';
import { alternatives } from '../../../analysis/solver/join.ts';
import { partOf, readSource } from '../../../analysis/solver/members.ts';
import { write } from '../../../analysis/solver/state.ts';
import { deriveTaint, type Taint } from '../../../analysis/solver/taint.ts';
import {
  hasRole,
  isScalar,
  type Scope,
  type Thing,
  thingOf,
  UNKNOWN,
  unknownWith,
  type Value,
} from '../../../analysis/solver/values.ts';
import { fieldsOf, newStruct, type StructField, typeOf } from './structs.ts';

// Decoding outside data into what a pointer points to.

const MAX_DEPTH = 2;
const HOLDS_ANYTHING = /interface|\bany\b|bson\.|RawMessage/;
const LEFT_OUT = /\b(?:json|form):"-"/;
const STRICT_RULE =
  /\bbinding:"(?:[^"|]*,)?(?:alpha|alphanum|numeric|number|uuid\d?|oneof=[^",]*|hexadecimal|ip|ipv[46]|hostname|fqdn)(?:,[^"|]*)?"/;
const PRIVILEGE = /^(?:(?:Is)?(?:Admin|Super[Uu]ser|Staff)|Roles?|RoleI[Dd])$/;

function boundField(call: LibraryCall, { name, tag, type }: StructField, old: Value, taint: Taint, depth: number) {
  // A new number, so that it can be told from one that the program sets afterwards.
  if (isScalar(old)) return thingOf('scalar');
  const part = partOf(call.run, taint, name, call.at);
  const inner = depth < MAX_DEPTH ? typeOf(old) : undefined;
  if (inner && part) return filled(call, newStruct(call, inner), part, depth + 1);
  const clears = STRICT_RULE.test(tag) ? UNTRUSTED : HOLDS_ANYTHING.test(type) ? 0 : HAZARD.structure;
  return unknownWith(deriveTaint([part], { clears, vouches: ~0 }));
}

function filled(call: LibraryCall, target: Value, taint: Taint, depth = 0): Value {
  const type = typeOf(target);
  if (target.kind !== 'thing' || !type) return target;
  for (const field of fieldsOf(type)) {
    if (!/^[A-Z]/.test(field.name) || LEFT_OUT.test(field.tag)) continue;
    const value = boundField(call, field, stored(target, field.name) ?? UNKNOWN, taint, depth);
    store(call.run, target, field.name, value);
    if (PRIVILEGE.test(field.name)) store(call.run, target, NOTE + field.name, value);
  }
  return target;
}

/** Sets the variable whose address an argument takes. */
function assignThrough({ run }: LibraryCall, { at }: Operand, value: Value): void {
  const variable = isExpression(at) && at.op === 'assign' ? at.target : at;
  if (!isExpression(variable) || variable.op !== 'name') return;
  let scope: Scope | undefined = run.scope;
  while (scope && !scope.variables.has(variable.name)) scope = scope.parent;
  const cell = scope?.variables.get(variable.name);
  if (cell) write(run.state, cell, value);
}

export function bindInto(call: LibraryCall, pointer: Operand | undefined, data: Taint | undefined): Value {
  const { run, at } = call;
  // Text that is decoded can have any shape again.
  const taint = deriveTaint([data], { restores: UNTRUSTED });
  if (!pointer || !taint) return UNKNOWN;
  for (const target of alternatives(pointer.value, run.state.known)) {
    if (hasRole(target, 'map') || hasRole(target, 'list')) {
      storeAlso(run, target, REST, unknownWith(partOf(run, taint, undefined, at)));
      if (target.role === 'map')
        storeAlso(run, target, KEYS, unknownWith(deriveTaint([taint], { clears: HAZARD.structure })));
    } else if (hasRole(target, 'instance')) filled(call, target, taint);
    else if (!isScalar(target)) assignThrough(call, pointer, unknownWith(taint));
  }
  return UNKNOWN;
}

/** `Unmarshal(data, &target)`, with the data in any slot. */
export function decoder(data: number | 'receiver', target: number): ApiModel {
  return {
    evaluate(call) {
      const source = (data === 'receiver' ? call.receiver : call.args[data])?.value;
      return bindInto(call, call.args[target], source && taintIn(call.run, source));
    },
  };
}

/** `context.Bind(&target)`. */
export function requestBinder(target = 0): ApiModel {
  return { evaluate: (call) => bindInto(call, call.args[target], readSource(call.run, 'data', call.at)) };
}

function grantsPrivilege(record: Thing): boolean {
  if (record.role === 'map') return stored(record, KEYS)?.taint !== undefined;
  const type = typeOf(record);
  const isAsSent = ({ name }: StructField) =>
    remembered(record, name) && remembered(record, name) === stored(record, name);
  return type !== undefined && fieldsOf(type).some(isAsSent);
}

/** For a call that saves its last argument whole. `isLimited` says whether the program has named the columns. */
export function massAssignment(isLimited: (call: LibraryCall) => boolean): SinkModel {
  return {
    weakness: 'mass-assignment',
    setting: true,
    when: (call) => call.run.entry.exposed,
    safe(call) {
      const record = call.args.at(-1)?.value;
      return record?.kind !== 'thing' || isLimited(call) || !grantsPrivilege(record);
    },
  };
}
