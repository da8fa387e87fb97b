import type * as Ir from '../ir.ts';
import type { Operand } from '../library/model.ts';
import { checkBinding } from './bindings.ts';
import { callMethod, callValue } from './calls.ts';
import { defineClass, withDeclaredType } from './classes.ts';
import { cellIn, entriesOf, exactItems, KEYS, listOf, REST, stored } from './containers.ts';
import { evaluateBlock, evaluateBranch, evaluateJump, evaluateLoop, evaluateTry } from './control.ts';
import { isolated, MAX_DEPTH, MAX_STEPS, newFrame, OutOfSteps, TOO_DEEP } from './entries.ts';
import { alternatives, join } from './join.ts';
import { derivedFrom } from './library-calls.ts';
import { elementOf, keyOf, ownMember, readIndex, readMember, writeMember } from './members.ts';
import { importModule, lookUp } from './modules.ts';
import { evaluateOperator } from './operators.ts';
import type { Run } from './run.ts';
import { write } from './state.ts';
import { concatenate, sum } from './strings.ts';
import {
  type Cell,
  constantOf,
  declareIn,
  hasRole,
  now,
  primitiveIn,
  type Scope,
  stringIn,
  type Thing,
  thingOf,
  UNKNOWN,
  type Value,
} from './values.ts';

export function evaluate(run: Run, node: Ir.Node): Value {
  if (++run.entry.steps > MAX_STEPS) throw new OutOfSteps();
  if (node.op === 'name') return lookUp(run, node.name, node);
  if (node.op === 'constant') return constantOf(node.value);
  if (run.depth >= MAX_DEPTH) {
    run.incomplete.set(run.scope.path, TOO_DEEP);
    return UNKNOWN;
  }
  run.depth++;
  const value = evaluateCompound(run, node);
  run.depth--;
  return value;
}

function evaluateCompound(run: Run, node: Exclude<Ir.Node, Ir.Name | Ir.Constant>): Value {
  switch (node.op) {
    case 'field': {
      const object = evaluate(run, node.object);
      if (typeof node.key === 'string') return readMember(run, object, node.key, node);
      return readIndex(run, object, evaluate(run, node.key), node);
    }
    case 'call':
      return evaluateCall(run, node);
    case 'assign':
      return evaluateAssign(run, node);
    case 'block':
      return evaluateBlock(run, node);
    case 'branch':
      return evaluateBranch(run, node);
    case 'operator':
      return evaluateOperator(run, node);
    case 'jump':
      return evaluateJump(run, node);
    case 'template': {
      const parts = node.parts.map((part) => evaluate(run, part));
      return node.sum ? sum(run, node, parts, node.parts) : concatenate(run, node, parts, { spans: node.parts });
    }
    case 'collection':
      return node.kind === 'list' ? evaluateList(run, node) : evaluateMap(run, node);
    case 'closure':
      return makeFunction(run, node, [run.frame.symbol, node.name].filter(Boolean).join('.'));
    case 'class':
      return defineClass(run, node);
    case 'import':
      return importModule(run, node);
    case 'typed':
      return withDeclaredType(run, node.type, evaluate(run, node.value));
    case 'loop':
      return evaluateLoop(run, node);
    case 'try':
      return evaluateTry(run, node);
    case 'unknown': {
      const operands = node.operands.map((operand) => evaluate(run, operand));
      return derivedFrom(run, node, operands, { opaque: true });
    }
  }
}

export function makeFunction(run: Run, node: Ir.Closure, symbol: string, holder?: Thing): Thing {
  const value = thingOf('function', { code: { node, scope: run.scope, symbol, holder } });
  run.state.enclosed = now();
  if (!run.functions.has(node)) run.functions.set(node, value);
  return value;
}

/** Has a cell compute its value at the first read, in the current scope. */
export function declareLazily(run: Run, cell: Cell, compute: () => Value, symbol: string): void {
  const { scope } = run;
  const { node } = run.frame;
  run.state.enclosed = now();
  run.lazy.push(cell);
  cell.pending = () =>
    isolated(run, { path: scope.path, keepsAll: true }, () => {
      run.scope = scope;
      run.frame = newFrame(run, node, symbol);
      return compute();
    });
}

export function evaluateArguments(run: Run, args: readonly Ir.Argument[]): Operand[] {
  const operands: Operand[] = [];
  for (const { value: at, name, spread } of args) {
    const value = evaluate(run, at);
    const items = spread === 'list' ? exactItems(value) : undefined;
    if (items) {
      operands.push(...items.map((item) => ({ value: item, at })));
    } else if (spread === 'map' && hasRole(value, 'map') && !stored(value, REST)) {
      operands.push(...entriesOf(value).map(([key, item]) => ({ value: item, at, name: key })));
    } else if (spread) {
      operands.push({ value, at, name: spread === 'map' ? '' : undefined, spread: true });
    } else {
      operands.push({ value, at, name });
      if (name !== undefined) checkBinding(run, name, { value, at }, at);
    }
  }
  return operands;
}

function evaluateCall(run: Run, node: Ir.Call): Value {
  const { callee, construct } = node;
  if (callee.op !== 'field') {
    const target = evaluate(run, callee);
    const call = { args: evaluateArguments(run, node.args), at: node, construct };
    return callValue(run, target, call, callee.op === 'name' ? callee.name : '');
  }
  const receiver = { value: evaluate(run, callee.object), at: callee.object };
  const key = typeof callee.key === 'string' ? constantOf(callee.key) : evaluate(run, callee.key);
  const call = { args: evaluateArguments(run, node.args), at: node, construct };
  const name = stringIn(key);
  if (name === undefined) return callValue(run, readIndex(run, receiver.value, key, callee), call);
  const isSuper = callee.object.op === 'operator' && callee.object.operator === 'super';
  const inherited = isSuper && receiver.value.kind === 'thing' ? ownMember(run, receiver.value, name) : undefined;
  if (inherited && receiver.value.kind === 'thing')
    return callValue(run, inherited, { ...call, self: receiver.value.owner }, name);
  return callMethod(run, receiver, name, call);
}

/** Binds an existing variable, or a member of the receiver, or else a new variable of the current function. */
function assignName(run: Run, name: string, operand: Operand): void {
  let home = run.scope;
  let isInFunction = false;
  for (let scope: Scope | undefined = run.scope; scope; scope = scope.parent) {
    const cell = scope.variables.get(name);
    if (cell) return write(run.state, cell, operand.value);
    const holder = run.semantics.implicitReceiver ? (scope.call?.self ?? scope.call?.holder) : undefined;
    if (holder?.kind === 'thing' && ownMember(run, holder, name)) {
      const { at } = operand;
      return writeMember(run, { value: holder, at }, { value: constantOf(name), at }, operand, at);
    }
    if (!isInFunction) home = scope;
    isInFunction ||= scope.call !== undefined;
  }
  const target = run.linker.global(name, run.scope.path);
  const shared = target?.path === undefined ? undefined : run.files.get(target.path)?.scope.variables.get(name);
  if (shared) write(run.state, shared, operand.value);
  else declareIn(home, name, operand.value);
}

function evaluateAssign(run: Run, node: Ir.Assign): Value {
  const { target } = node;
  const operand = { value: evaluate(run, node.value), at: node.value };
  if (target.op === 'field') {
    const object = { value: evaluate(run, target.object), at: target.object };
    const key =
      typeof target.key === 'string'
        ? { value: constantOf(target.key), at: target }
        : { value: evaluate(run, target.key), at: target.key };
    writeMember(run, object, key, operand, node);
    return operand.value;
  }
  checkBinding(run, target.name, operand, node);
  if (node.declare === 'lazy') return operand.value;
  const { scope } = run;
  const cell = scope.variables.get(target.name);
  if (cell) write(run.state, cell, operand.value);
  else if (node.declare) declareIn(scope, target.name, operand.value);
  else assignName(run, target.name, operand);
  return operand.value;
}

function evaluateList(run: Run, node: Ir.Collection): Value {
  const items: Value[] = [];
  let exact = true;
  for (const entry of node.entries) {
    const value = evaluate(run, entry.value);
    const spread = entry.spread ? exactItems(value) : [value];
    exact &&= spread !== undefined;
    items.push(...(spread ?? [elementOf(run, value, entry.value)]));
  }
  return listOf(items, exact);
}

function evaluateMap(run: Run, node: Ir.Collection): Value {
  const map = thingOf('map');
  const addTo = (key: string, value: Value) => {
    const cell = cellIn(map, key);
    cell.value = cell.value ? join([cell.value, value]) : value;
  };
  for (const { key, value: at, spread } of node.entries) {
    const keyValue = typeof key === 'object' ? evaluate(run, key) : constantOf(key ?? null);
    const value = evaluate(run, at);
    const name = key === undefined ? undefined : primitiveIn(keyValue);
    if (name !== undefined) {
      if (value.kind === 'thing' && value.code?.node === at) value.code.holder = map;
      cellIn(map, String(name)).value = value;
      checkBinding(run, String(name), { value, at }, at);
    } else if (!spread) {
      addTo(REST, value);
      addTo(KEYS, keyValue);
    } else {
      for (const source of alternatives(value, run.state.known)) {
        const isKnown = hasRole(source, 'map') && !stored(source, REST);
        for (const [copied, item] of hasRole(source, 'map') ? entriesOf(source) : []) addTo(copied, item);
        if (isKnown) continue;
        addTo(REST, elementOf(run, source, at));
        addTo(KEYS, keyOf(run, source, at));
      }
    }
  }
  return map;
}
