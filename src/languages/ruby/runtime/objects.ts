import type { ApiModel, LibraryCall } from '../../../analysis/library/model.ts';
import { objectOf } from '../../../analysis/library/operands.ts';
import { stored } from '../../../analysis/solver/containers.ts';
import { resolveTarget } from '../../../analysis/solver/modules.ts';
import type { Run } from '../../../analysis/solver/run.ts';
import { hasRole, type Thing, type Value } from '../../../analysis/solver/values.ts';
import { STATIC } from '../lowering.ts';
import { yieldTo } from './blocks.ts';

const MAX_ANCESTORS = 64;

/** An object, its class, and all that this inherits or includes, in the order of look-up. */
export function ancestorsOf(thing: Thing): Thing[] {
  const found = new Set<Thing>();
  const visit = (each: Value) => {
    if (each.kind !== 'thing' || found.has(each) || found.size >= MAX_ANCESTORS) return;
    found.add(each);
    each.parents?.forEach(visit);
  };
  visit(thing);
  return [...found];
}

export function classOf(value: Value | undefined): Thing | undefined {
  if (value?.kind !== 'thing') return undefined;
  return value.role === 'class' ? value : value.parents?.map(classOf).find(Boolean);
}

const lineages = new WeakMap<Thing, { types: Thing[]; sizes: (number | undefined)[] }>();

/** The program's own classes and modules among an object's ancestors. The list holds until one of them includes more. */
function typesOf(thing: Thing): Thing[] {
  const type = classOf(thing);
  if (!type) return [];
  const known = lineages.get(type);
  if (known?.types.every(({ parents }, index) => parents?.length === known.sizes[index])) return known.types;
  const types = ancestorsOf(type).filter(({ role }) => role === 'class');
  lineages.set(type, { types, sizes: types.map(({ parents }) => parents?.length) });
  return types;
}

/**
 * The program's own method for a call. A class falls back on the methods of its objects: that is right for a module
 * that extends it, and for a block in its body that a framework later runs on an object.
 */
export function methodOf(thing: Thing, name: string): Thing | undefined {
  const wantsStatic = thing.role === 'class';
  let fallback: Thing | undefined;
  for (const type of typesOf(thing)) {
    const method = (wantsStatic ? stored(type, STATIC + name) : undefined) ?? stored(type, name);
    if (!hasRole(method, 'function') || method.code?.node.op !== 'closure') continue;
    if ((method.code.node.kind === 'static') === wantsStatic) return method;
    if (wantsStatic) fallback ??= method;
  }
  return fallback;
}

/** The one object of a modelled type that the whole program shares. */
export function singleton(run: Run, type: string): Value {
  return resolveTarget(run, { library: type });
}

/** A call that makes an object of a modelled type. With a block, it passes the object and gives the block's result. */
export function opens(type: string): ApiModel {
  return {
    returns: type,
    evaluate(call: LibraryCall) {
      const object = objectOf(call, type);
      return yieldTo(call, object) ?? object;
    },
  };
}
