import type { Span } from '../../model/span.ts';
import type * as Ir from '../ir.ts';
import type { Target } from '../semantics.ts';
import { genericInstance, hasInstanceMember } from './classes.ts';
import { mapOf, stored } from './containers.ts';
import { hasRoomToCall, isolated, newFrame, TOO_DEEP } from './entries.ts';
import { evaluate } from './evaluate.ts';
import { libraryMember, libraryValue, ownMember, readCell, readMember } from './members.ts';
import type { FileInstance, Run } from './run.ts';
import { capture, merge } from './state.ts';
import { cellOf, IMPORTED, OUTSET, type Scope, type Thing, thingOf, UNKNOWN, type Value } from './values.ts';

const NOWHERE: Span = { start: 0, end: 0 };

/** Runs a file's top level, once. In an import cycle the file is seen as far as it has got. */
export function loadFile(run: Run, path: string): FileInstance | undefined {
  const loaded = run.files.get(path);
  const module = run.program.modules.get(path);
  if (loaded || !module) return loaded;

  if (!hasRoomToCall(run)) {
    run.incomplete.set(run.scope.path, TOO_DEEP);
    return undefined;
  }
  const scope: Scope = { variables: new Map(), parent: undefined, born: OUTSET, path, call: undefined };
  const file = { scope, value: thingOf('module', { fields: scope.variables, parents: [] }) };
  run.files.set(path, file);
  if (run.semantics.prototypes) {
    const exported = mapOf([]);
    scope.variables.set('exports', cellOf(exported, scope.born));
    scope.variables.set('module', cellOf(mapOf([['exports', exported]]), scope.born));
  }
  isolated(run, { path, keepsAll: true }, () => {
    run.scope = scope;
    const { returns } = (run.frame = newFrame(run, module.body, ''));
    evaluate(run, module.body);
    if (run.state.alive) returns.outcomes.push(capture(run.state, returns.mark, UNKNOWN));
    if (returns.outcomes.length > 0) merge(run.state, returns.mark, returns.outcomes);
    return UNKNOWN;
  });
  return file;
}

function exportsOf(run: Run, file: FileInstance): Value {
  const module = run.semantics.prototypes ? file.scope.variables.get('module')?.value : undefined;
  const exported = module?.kind === 'thing' ? stored(module, 'exports') : undefined;
  const isUnused = exported?.kind === 'thing' && exported.role === 'map' && !exported.fields;
  return !exported || isUnused ? file.value : exported;
}

function libraryNamed(run: Run, name: string, at: Span): Value {
  let value = run.libraries.get(name);
  if (value) return value;
  const dot = name.lastIndexOf('.');
  const api = run.apis.find(name);
  if (!api) {
    run.libraries.set(name, IMPORTED);
    return IMPORTED;
  }
  // Through its parent, so that `a.b` is one object however it is imported.
  value =
    dot > 0 ? readMember(run, libraryNamed(run, name.slice(0, dot), at), api.member, at) : libraryValue(run, api, at);
  if (!value.taint) run.libraries.set(name, value);
  return value;
}

export function resolveTarget(run: Run, target: Target, at = NOWHERE): Value {
  if (target.path === undefined) {
    const library = target.library === undefined ? undefined : libraryNamed(run, target.library, at);
    if (!target.member) return library ?? UNKNOWN;
    return thingOf('module', { target, parents: library ? [library] : [] });
  }
  const file = loadFile(run, target.path);
  if (!file) return UNKNOWN;
  if (target.name !== undefined) return ownMember(run, file.value, target.name) ?? UNKNOWN;
  return target.member ? thingOf('module', { target, parents: [file.value] }) : exportsOf(run, file);
}

export function importModule(run: Run, node: Ir.Import): Value {
  const { path } = run.scope;
  // Each name of one import statement has a node of its own.
  const key = `${path}\0${node.module}`;
  const target = run.imports.get(key) ?? run.linker.module(node.module, path);
  run.imports.set(key, target);
  return resolveTarget(run, target, node);
}

function memberIfAny(run: Run, holder: Value | undefined, name: string, at: Span): Value | undefined {
  if (holder?.kind !== 'thing') return undefined;
  const exists = ownMember(run, holder, name) !== undefined || libraryMember(holder, name) !== undefined;
  return exists ? readMember(run, holder, name, at) : undefined;
}

export function currentFile(run: Run): Thing | undefined {
  return run.files.get(run.scope.path)?.value;
}

/** What a name means here: a variable, a member of the receiver, an included name or a global. */
export function lookUp(run: Run, name: string, at: Span): Value {
  const { implicitReceiver } = run.semantics;
  for (let scope: Scope | undefined = run.scope; scope; scope = scope.parent) {
    const cell = scope.variables.get(name);
    const value = cell && readCell(run, cell);
    if (value) return value;
    const member = implicitReceiver && scope.call && memberIfAny(run, scope.call.self ?? scope.call.holder, name, at);
    if (member) return member;
    // An inner class sees the members of some object of the class around it.
    const outer =
      implicitReceiver && scope.call?.holder && !scope.call.self && hasInstanceMember(scope.call.holder, name);
    if (outer && scope.call?.holder) return readMember(run, genericInstance(run, scope.call.holder), name, at);
  }
  const target = run.linker.global(name, run.scope.path);
  if (target?.path !== undefined) return resolveTarget(run, target, at);
  const file = currentFile(run);
  const included = file?.parents?.length ? memberIfAny(run, file, name, at) : undefined;
  return included ?? (target ? resolveTarget(run, target, at) : UNKNOWN);
}
