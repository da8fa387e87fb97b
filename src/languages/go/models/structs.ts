import type { ApiModel, LibraryCall } from '../../../analysis/library/model.ts';
import { objectOf, valueAt } from '../../../analysis/library/operands.ts';
import { construct } from '../../../analysis/solver/classes.ts';
import { cellIn, entriesOf, listOf, NOTE, store, stored } from '../../../analysis/solver/containers.ts';
import { evaluate } from '../../../analysis/solver/evaluate.ts';
import { alternatives } from '../../../analysis/solver/join.ts';
import type { Run } from '../../../analysis/solver/run.ts';
import { hasRole, type Thing, UNKNOWN, type Value } from '../../../analysis/solver/values.ts';

export interface StructField {
  name: string;
  tag: string;
  type: string;
  /** For a slice, the type of its elements. */
  element(run: Run): Value | undefined;
}

function ownFields({ code }: Thing): StructField[] {
  return (code?.node.annotations ?? []).flatMap((annotation) => {
    if (annotation.op !== 'collection') return [];
    const texts = annotation.entries.map(({ value }) => (value.op === 'constant' ? String(value.value) : ''));
    const [name = '', tag = '', type = ''] = texts;
    const element = (run: Run) => {
      const node = annotation.entries[3]?.value;
      if (!node || !code) return undefined;
      const { scope } = run;
      run.scope = code.scope;
      const found = evaluate(run, node);
      run.scope = scope;
      return found;
    };
    return [{ name, tag, type, element }];
  });
}

export function typeOf(object: Value | undefined): Thing | undefined {
  if (hasRole(object, 'class')) return object;
  return hasRole(object, 'instance') ? typeOf(object.parents?.[0]) : undefined;
}

/** The fields of one of the program's structs, with those that it gets by embedding. */
export function fieldsOf(type: Thing): StructField[] {
  const types = new Set([type]);
  for (const each of types) for (const base of each.parents ?? []) if (hasRole(base, 'class')) types.add(base);
  return [...types].flatMap(ownFields);
}

export function newStruct({ run, at }: LibraryCall, type: Thing): Value {
  return construct(run, type, { args: [], at });
}

export function sliceOf(element: Value): Thing {
  const slice = listOf([]);
  cellIn(slice, `${NOTE}element`).value = element;
  return slice;
}

/** Gives a new struct the fields of the structs that it was given to embed. */
export function promoted(call: LibraryCall): Value {
  const outer = valueAt(call, 0) ?? UNKNOWN;
  const type = typeOf(outer);
  if (outer.kind !== 'thing' || !type?.parents) return outer;
  const own = new Set(ownFields(type).map(({ name }) => name));
  for (const base of type.parents) {
    const inner = hasRole(base, 'class') ? stored(outer, base.code?.node.name ?? '') : undefined;
    for (const [name, value] of hasRole(inner, 'instance') ? entriesOf(inner) : []) {
      if (!own.has(name)) store(call.run, outer, name, value);
    }
  }
  return outer;
}

/** A library's struct, which keeps the fields that its literal sets. */
export function struct(type: string): ApiModel {
  return {
    evaluate(call) {
      const object = objectOf(call, type);
      for (const { name, value } of call.args) if (name) cellIn(object, name).value = value;
      return object;
    },
  };
}

/** A field of a struct, if it has been set. */
export function fieldOf({ run }: LibraryCall, object: Value | undefined, name: string): Value | undefined {
  const [first] = object ? alternatives(object, run.state.known) : [];
  return first?.kind === 'thing' ? stored(first, name) : undefined;
}
