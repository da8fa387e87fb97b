import type { Span } from '../../model/span.ts';
import { HAZARD, REDIRECT, SOURCES, type SourceKind, UNTRUSTED } from '../hazards.ts';
import { type Api, memberOf } from '../library/api-graph.ts';
import type { Operand } from '../library/model.ts';
import { checkBinding } from './bindings.ts';
import { callFunction } from './calls.ts';
import { isEnumeration } from './classes.ts';
import { anyOf, cellIn, entriesOf, itemsOf, KEYS, lengthOf, REST, store, storeAlso, stored } from './containers.ts';
import { alternatives, join } from './join.ts';
import { callLibrary } from './library-calls.ts';
import { resolveTarget } from './modules.ts';
import { here, type Run } from './run.ts';
import { write } from './state.ts';
import { deriveTaint, NOTHING_KNOWN, rulesOut, sourceTaint, type Taint } from './taint.ts';
import {
  type Cell,
  cellOf,
  choiceOf,
  constantOf,
  hasRole,
  IMPORTED,
  isShared,
  isStructured,
  OUTSET,
  primitiveIn,
  SCALAR,
  type Thing,
  thingOf,
  TRUSTED,
  UNKNOWN,
  unknownWith,
  type Value,
  withOwner,
  withTaint,
} from './values.ts';

const MAX_INHERITANCE = 24;

export function readCell(run: Run, cell: Cell): Value | undefined {
  if (cell.pending) {
    const { pending } = cell;
    cell.pending = undefined;
    cell.value = pending();
  }
  const { value } = cell;
  const isStale =
    value?.kind === 'constant' && !value.assumed && cell.written < (cell.isLocal ? run.entry.start : run.entry.skipped);
  return isStale ? constantOf(value.value, true) : value;
}

export function readSource(run: Run, kind: SourceKind, at: Span, key?: string): Taint {
  run.entry.tainted = true;
  run.entry.exposed ||= SOURCES[kind] !== SOURCES.local && (SOURCES[kind] & UNTRUSTED) !== 0;
  return sourceTaint(kind, here(run, at), key);
}

/** The first answer from a thing or from what it inherits from. Each is asked once, however many ways lead to it. */
function inherited<Answer>(
  thing: Thing,
  ask: (thing: Thing) => Answer | undefined,
  depth = MAX_INHERITANCE,
  asked?: Set<Thing>,
): Answer | undefined {
  let answer = ask(thing);
  const { parents } = thing;
  if (answer || !parents || depth === 0) return answer;
  const seen = asked ?? (parents.length > 1 ? new Set<Thing>() : undefined);
  for (const parent of parents) {
    if (parent.kind !== 'thing' || seen?.has(parent)) continue;
    seen?.add(parent);
    answer = inherited(parent, ask, depth - 1, seen);
    if (answer) break;
  }
  return answer;
}

/** A member that the program itself has defined, on a thing or on what it inherits from. */
export function ownMember(run: Run, thing: Thing, key: string): Value | undefined {
  return inherited(thing, ({ fields, target }) => {
    const cell = fields?.get(key);
    const value = cell && readCell(run, cell);
    const member = value ? undefined : target?.member?.(key);
    return member ? resolveTarget(run, member) : value;
  });
}

/** The model of a member, from a thing's type or from a library class that it inherits from. */
export function libraryMember(thing: Thing, key: string): Api | undefined {
  return thing.parents ? inherited(thing, ({ api }) => memberOf(api, key)) : memberOf(thing.api, key);
}

/** A part of outside data. Parts with the same known key are the same data. */
export function partOf(run: Run, taint: Taint, key: string | undefined, at: Span, vouches = 0): Taint | undefined {
  // Nobody can choose the Host header that another person's browser sends.
  const isOwnHost = taint.source === 'form' && /headers\.host$/i.test(`${taint.key}.${key}`);
  return deriveTaint([taint], {
    at: here(run, at),
    key: key === undefined ? undefined : `${taint.key}.${key}`,
    clears: (taint.source === 'form' ? HAZARD.structure : 0) | (isOwnHost ? REDIRECT : 0),
    vouches,
  });
}

/** The value that reading a modelled name gives. */
export function libraryValue(run: Run, api: Api, at: Span, owner?: Thing): Value {
  const { model } = api;
  if (model?.constant !== undefined) return constantOf(model.constant);
  if (model?.getter) return callLibrary(run, api, { at, receiver: owner && { value: owner, at }, args: [] });
  const type = model?.type ? run.apis.find(model.type) : api;
  const cleared = (whole: Taint | undefined) =>
    whole && model?.clears ? deriveTaint([whole], { clears: model.clears, vouches: ~0 }) : whole;
  if (model?.source)
    return thingOf('unknown', { api: type, taint: cleared(readSource(run, model.source, at, api.name)), owner });
  const taint = cleared(owner?.taint && partOf(run, owner.taint, api.member, at, model?.vouches));
  if (model?.scalar && owner && owner.role !== 'imported') return SCALAR;
  const isStatic = !model?.type && (!owner || owner.role === 'imported');
  const born = Math.max(owner?.born ?? 0, OUTSET);
  const value = thingOf(isStatic ? 'imported' : 'unknown', { api: type, taint, owner, born });
  // Kept, so that what is written to it can be read back.
  const hasMembers = type !== undefined && (type.members.size > 0 || type.like !== undefined);
  if (owner && hasMembers && !taint && !isShared(owner)) cellIn(owner, api.member).value = value;
  return value;
}

export function bindTo(owner: Value, method: Value): Value {
  if (method.kind === 'choice' && method.options.some((option) => option.kind === 'thing' && option.code)) {
    const options = method.options.map((option) => bindTo(owner, option));
    return choiceOf(options, method.taint, method.size, method.structured, method.facts);
  }
  const needsReceiver = method.kind === 'thing' && method.code?.node.op === 'closure' && method.code.node.receiver;
  return needsReceiver && !method.owner ? withOwner(method, owner) : method;
}

function readUntyped(run: Run, object: Value, key: string, at: Span): Value {
  const model = memberOf(run.apis.any, key)?.model;
  // A request's parameter can be called `size` or `length` too.
  const isWholeInput = object.taint?.source === 'data' || object.taint?.source === 'form';
  const isNumber = (model?.scalar && !model.evaluate) || (object.taint && run.linker.holdsNumber?.(key));
  if (isNumber && !isWholeInput) return SCALAR;
  if (!object.taint) return object === TRUSTED ? TRUSTED : UNKNOWN;
  const cell = run.entry.written?.get(`${object.taint.key}.${key}`);
  return cell?.value ?? unknownWith(partOf(run, object.taint, key, at, model?.vouches));
}

function readFromThing(run: Run, thing: Thing, key: string, at: Span): Value {
  const own = ownMember(run, thing, key);
  const rest = stored(thing, REST);
  if (own?.kind === 'thing' && own.code?.node.op === 'closure' && own.code.node.kind === 'getter') {
    return callFunction(run, own, { self: thing, args: [], at });
  }
  if (own) {
    const isHarmless = own === SCALAR || (hasRole(own, 'instance') && isEnumeration(own.parents?.[0]));
    if (thing.role === 'instance' && isHarmless) return own;
    // A number or a flag with a default is still one after the request has set it.
    const isNumber = own.kind === 'constant' && (typeof own.value === 'number' || typeof own.value === 'boolean');
    if (isNumber && thing.role === 'instance' && thing.taint && run.semantics.enforcesTypes) return SCALAR;
    // A member that is declared to be of a class keeps that class's own declarations.
    if (thing.role === 'instance' && thing.taint && hasRole(own, 'instance') && run.instances.get(own) === own) {
      return thingOf('instance', { parents: [own], taint: partOf(run, thing.taint, key, at) });
    }
    if (thing.role === 'instance' && thing.taint && !(own.kind === 'thing' && own.code)) {
      return join([own, readUntyped(run, thing, key, at)]);
    }
    return rest ? join([own, rest]) : thing.role === 'module' ? own : bindTo(thing, own);
  }
  const api = libraryMember(thing, key) ?? libraryMember(thing, '*');
  if (api) return libraryValue(run, api, at, thing);
  if (thing.role === 'function' && key === 'prototype' && run.semantics.prototypes) {
    const prototype = thingOf('map');
    cellIn(prototype, run.semantics.constructorName).value = thing;
    return (cellIn(thing, key).value = prototype);
  }
  if (thing.role === 'imported') return IMPORTED;
  const untyped = readUntyped(run, thing, key, at);
  return rest && untyped !== SCALAR ? rest : untyped;
}

const readsByChoice = new WeakMap<Value, Map<string, Taint>>();

/** A check of a member holds for its next read, whichever of several objects it belongs to, until one of them changes. */
function asReadBefore(object: Value, key: string, member: Value): Value {
  const { taint } = member;
  if (!taint || member.kind !== 'choice') return member;
  const reads = readsByChoice.get(object) ?? new Map<string, Taint>();
  const before = reads.get(key);
  const keysOf = ({ parents, hazards }: Taint) => `${hazards} ${parents.map((parent) => parent.key).join()}`;
  if (before && keysOf(before) === keysOf(taint)) return withTaint(member, { ...taint, key: before.key });
  readsByChoice.set(object, reads.set(key, taint));
  return member;
}

export function readMember(run: Run, object: Value, key: string, at: Span): Value {
  if (object.kind === 'thing') return readFromThing(run, object, key, at);
  if (object.kind !== 'choice' || !object.structured) return readUntyped(run, object, key, at);
  const members = alternatives(object, run.state.known).map((option) => readMember(run, option, key, at));
  return asReadBefore(object, key, anyOf(members));
}

/** Any one value of a collection. */
export function elementOf(run: Run, object: Value, at: Span): Value {
  if (object.kind === 'choice' && object.structured) {
    return anyOf(alternatives(object, run.state.known).map((option) => elementOf(run, option, at)));
  }
  if (object.kind === 'constant') return TRUSTED;
  const values = object.kind === 'thing' && object.role !== 'module' && !object.api ? itemsOf(object) : [];
  run.entry.steps += values.length >> 2;
  const api = object.kind === 'thing' ? memberOf(object.api, '[]') : undefined;
  if (api && object.kind === 'thing') return libraryValue(run, api, at, object);
  const rest = object.kind === 'thing' && object.api ? stored(object, REST) : undefined;
  if (rest) values.push(rest);
  if (object.taint) values.push(unknownWith(partOf(run, object.taint, undefined, at)));
  // Which constant it is, is not known.
  return anyOf(values.map((value) => (value.kind === 'constant' ? constantOf(value.value, true) : value)));
}

/** Any one key of a collection. */
export function keyOf(run: Run, object: Value, at: Span): Value {
  if (object.kind === 'choice' && object.structured) {
    return anyOf(alternatives(object, run.state.known).map((option) => keyOf(run, option, at)));
  }
  if (object.taint) return unknownWith(deriveTaint([object.taint], { at: here(run, at), clears: HAZARD.structure }));
  if (object.kind !== 'thing') return UNKNOWN;
  if (object.role === 'list' && !stored(object, KEYS)) return SCALAR;
  const computed = stored(object, KEYS);
  return anyOf([...entriesOf(object).map(([key]) => constantOf(key, true)), ...(computed ? [computed] : [])]);
}

export function readIndex(run: Run, object: Value, key: Value, at: Span): Value {
  const index = primitiveIn(key);
  if (object.kind === 'choice' && object.structured) {
    const member = anyOf(alternatives(object, run.state.known).map((option) => readIndex(run, option, key, at)));
    return typeof index === 'string' ? asReadBefore(object, index, member) : member;
  }
  if (index === undefined) {
    const element = elementOf(run, object, at);
    const picksAtRandom = key.taint !== undefined && (key.taint.hazards & HAZARD.predictable) !== 0;
    if (picksAtRandom) return join([element, key]);
    // Finding something in a table of the program's own shows that the key is one of its keys.
    const isTable =
      key.taint && hasRole(object, 'map') && object.fields && !stored(object, REST) && !isStructured(element);
    const whenTrue = isTable ? rulesOut(key.taint, UNTRUSTED & ~HAZARD.prototypeKey) : undefined;
    return whenTrue ? join([element], { whenTrue, whenFalse: NOTHING_KNOWN }) : element;
  }
  if (object.kind === 'constant') {
    const character = typeof index === 'number' ? String(object.value).at(index) : undefined;
    return character === undefined ? TRUSTED : constantOf(character, object.assumed);
  }
  if (object.kind === 'thing' && typeof index === 'number' && object.role === 'list') {
    const length = lengthOf(object);
    const item = length === undefined ? undefined : stored(object, String(index < 0 ? length + index : index));
    return item ?? elementOf(run, object, at);
  }
  const isModelled = object.kind === 'thing' && !object.fields?.has(String(index)) && memberOf(object.api, '[]');
  if (isModelled && !memberOf(object.api, String(index))) return elementOf(run, object, at);
  return readMember(run, object, String(index), at);
}

function writeToThing(run: Run, thing: Thing, key: Operand, value: Operand, at: Span, sole: boolean): void {
  const known = primitiveIn(key.value);
  const name = known === undefined ? undefined : String(known);
  const receiver = { value: thing, at };
  const setter = name === undefined ? undefined : libraryMember(thing, `${name}=`);
  const indexer = setter ? undefined : libraryMember(thing, '[]=');
  const untyped = name !== undefined && thing.role === 'unknown' ? memberOf(run.apis.any, `${name}=`) : undefined;
  const api = setter ?? indexer ?? untyped;
  if (api) callLibrary(run, api, { at, receiver, args: api === indexer ? [key, value] : [value] });
  // Where both writing and reading a member are modelled, what is written is not what is read back.
  const reader = setter && name !== undefined ? libraryMember(thing, name)?.model : undefined;
  if (reader?.type ?? reader?.source) return;

  const { code } = value.value.kind === 'thing' ? value.value : { code: undefined };
  if (code?.node.op === 'closure' && !isShared(thing)) code.holder ??= thing;
  if (name === undefined) {
    storeAlso(run, thing, REST, value.value);
    storeAlso(run, thing, KEYS, key.value);
  } else if (thing.taint && thing.role === 'unknown') {
    run.entry.written ??= new Map();
    const slot = `${thing.taint.key}.${name}`;
    const cell = run.entry.written.get(slot) ?? cellOf(readUntyped(run, thing, name, at), thing.born);
    run.entry.written.set(slot, cell);
    write(run.state, cell, value.value);
  } else if (sole) {
    store(run, thing, name, value.value);
  } else {
    storeAlso(run, thing, name, value.value);
  }
}

export function writeMember(run: Run, object: Operand, key: Operand, value: Operand, at: Span): void {
  const targets = alternatives(object.value, run.state.known);
  for (const target of targets) {
    if (target.kind === 'thing') writeToThing(run, target, key, value, at, targets.length === 1);
  }
  const name = primitiveIn(key.value);
  if (typeof name === 'string') checkBinding(run, name, value, at);
  const anyIndexer = name === undefined ? memberOf(run.apis.any, '[]=') : undefined;
  if (anyIndexer) callLibrary(run, anyIndexer, { at, receiver: object, args: [key, value] });
}
