import type * as Ir from '../ir.ts';
import { type Invocation, invoke } from './calls.ts';
import { genericReceiver } from './classes.ts';
import { taintIn } from './containers.ts';
import { isolated } from './entries.ts';
import { join } from './join.ts';
import { here, type Run } from './run.ts';
import { deriveTaint, liveHazards, type Taint } from './taint.ts';
import { cellOf, isStructured, now, type Thing, UNKNOWN, unknownWith, type Value } from './values.ts';

/**
 * Calls are followed with their real arguments, which is exact but could cost without bound. Two kinds of summary keep
 * it linear: one for calls whose arguments do not matter, and one for each shape of arguments of a costly function.
 */
export interface Summary {
  /** The result for unknown arguments. */
  generic: { result: Value; aborts: boolean; readsSource: boolean; effective: boolean } | 'running' | undefined;
  /** The most steps that one call has taken. */
  cost: number;
  byShape: Map<string, Value> | undefined;
}

const CHEAP_STEPS = 600;
const MAX_CALL_DEPTH = 16;
const MAX_NESTED_ENTRIES = 40;
const MAX_FOLLOWED_STEPS = 500_000;
const COPY_DEPTH = 3;

function summaryOf(run: Run, node: Ir.Closure): Summary {
  let summary = run.summaries.get(node);
  if (!summary) run.summaries.set(node, (summary = { generic: undefined, cost: 0, byShape: undefined }));
  return summary;
}

/** Runs a function once with unknown arguments. */
export function summarise(run: Run, target: Thing): Exclude<Summary['generic'], 'running'> {
  const { code } = target;
  if (code?.node.op !== 'closure') return undefined;
  const { node } = code;
  const summary = summaryOf(run, node);
  if (summary.generic === 'running') return undefined;
  if (summary.generic || run.entry.nesting > MAX_NESTED_ENTRIES) return summary.generic;

  summary.generic = 'running';
  const self = genericReceiver(run, code);
  let traits = { aborts: false, readsSource: false, effective: false };
  const result = isolated(run, { path: code.scope.path }, () => {
    const value = invoke(run, { ...target, owner: undefined }, { self, args: [], at: node, isEntry: true });
    const readsSource = run.entry.exposed || taintIn(run, value) !== undefined;
    traits = { aborts: !run.state.alive && !node.receiver, readsSource, effective: run.entry.effective };
    summary.cost = Math.max(summary.cost, run.entry.steps);
    return value;
  });
  return (summary.generic = { result, ...traits });
}

/** A copy of what a call made, so that two users of one summary share no object. */
function copyOf(value: Value, retaint: (value: Value) => Value, depth = COPY_DEPTH): Value {
  if (value.kind === 'choice' && value.structured && depth > 0 && value.size < 16) {
    return join(value.options.map((option) => copyOf(option, retaint, depth - 1)));
  }
  if (value.taint) return retaint(value);
  if (value.kind !== 'thing' || !value.fields || value.code || value.role === 'module' || depth === 0) return value;
  if (value.fields.size > 64 || value.role === 'imported') return value;
  const copy: Thing = { ...value, born: now(), fields: new Map() };
  for (const [key, cell] of value.fields) {
    const copied = cellOf(cell.value && copyOf(cell.value, retaint, depth - 1), copy.born);
    copy.fields?.set(key, cell.pending ? cell : { ...copied, written: 0 });
  }
  return copy;
}

const unchanged = (value: Value) => value;

function carriesBehaviour(value: Value | undefined): boolean {
  if (!value) return false;
  if (value.taint) return true;
  if (value.kind === 'choice') return value.structured && value.options.some(carriesBehaviour);
  return value.kind === 'thing' && (value.api !== undefined || value.role === 'function' || value.role === 'instance');
}

function shapeOf(run: Run, value: Value | undefined): string {
  if (!value) return '';
  const hazards = liveHazards(taintIn(run, value), run.state.known);
  if (value.kind === 'constant') return typeof value.value === 'string' ? 'text' : String(value.value);
  if (value.kind !== 'thing') return `${value.kind}${hazards}`;
  const [type] = value.parents ?? [];
  const code = value.code ?? (type?.kind === 'thing' ? type.code : undefined);
  return `${value.api?.name ?? code?.symbol ?? value.role}${code?.node.start ?? ''}:${hazards}`;
}

function inputTaint(run: Run, call: Invocation): Taint | undefined {
  const inputs = [...call.args.map(({ value }) => value), call.self ?? UNKNOWN];
  return deriveTaint(
    inputs.map((value) => taintIn(run, value)),
    { at: here(run, call.at), opaque: true },
  );
}

function followCostly(run: Run, target: Thing, call: Invocation, summary: Summary): Value {
  const inputs = [target.owner ?? call.self, ...call.args.map(({ value }) => value)];
  const names = call.args.map(({ name }) => name ?? '').join();
  const shape = `${target.code?.scope.born} ${names} ${inputs.map((value) => shapeOf(run, value)).join(' ')}`;
  const earlier = summary.byShape?.get(shape);
  if (earlier) {
    const taint = inputTaint(run, call);
    return copyOf(earlier, (value) => {
      run.entry.tainted = true;
      if (!taint) return value;
      return { ...value, taint: deriveTaint([taint], { clears: ~(value.taint?.hazards ?? 0) }) } as Value;
    });
  }
  const result = invoke(run, target, call);
  // A constant may have come from a constant argument, which the shape leaves out.
  const general = result.kind === 'constant' ? UNKNOWN : copyOf(result, unchanged);
  if (run.state.alive) (summary.byShape ??= new Map<string, Value>()).set(shape, general);
  return result;
}

function timesOnStack(run: Run, node: Ir.Closure): number {
  let count = 0;
  for (let frame: Run['frame'] | undefined = run.frame; frame; frame = frame.parent) if (frame.node === node) count++;
  return count;
}

function argumentsMatter(run: Run, target: Thing, call: Invocation): boolean {
  const { code } = target;
  if (run.entry.exposed || call.construct) return true;
  const isNested = code?.scope.parent !== undefined && code.scope.call?.holder === undefined;
  if (isNested || (code?.scope.parent && code.node.name === '')) return true;
  const self = target.owner ?? call.self;
  const isParticular = self?.kind === 'thing' && self.role === 'instance' && run.instances.get(self) !== self;
  return isParticular || call.args.some(({ value }) => carriesBehaviour(value));
}

export function followCall(run: Run, target: Thing, call: Invocation): Value {
  const node = target.code?.node;
  if (node?.op !== 'closure') return UNKNOWN;
  const { entry } = run;
  if (!argumentsMatter(run, target, call)) {
    const generic = summarise(run, target);
    if (!generic) return UNKNOWN;
    const usesConstants =
      (generic.effective || generic.result.kind === 'text') &&
      call.args.some(({ value }) => value.kind === 'constant' || value.kind === 'text' || isStructured(value));
    if (!generic.readsSource && !usesConstants) {
      run.state.alive = !generic.aborts;
      return copyOf(generic.result, unchanged);
    }
  }

  // A function may meet itself once, so that its arguments can swap places.
  const isRecursive = timesOnStack(run, node) > (entry.exposed ? 1 : 0);
  if (isRecursive || run.frame.depth >= MAX_CALL_DEPTH || entry.steps > MAX_FOLLOWED_STEPS) {
    const taint = inputTaint(run, call);
    if (!isRecursive && entry.exposed && taint?.hazards) {
      run.incomplete.set(entry.path, 'outside data passes through more calls than are followed');
    }
    return unknownWith(taint);
  }
  if (!run.visits.has(node) && call.args.some(({ value }) => value.kind === 'thing' && value.api)) {
    run.visits.set(node, 'typed');
  }
  const summary = summaryOf(run, node);
  const before = entry.steps;
  const isCostly = summary.cost > CHEAP_STEPS && !call.construct;
  const result = isCostly ? followCostly(run, target, call, summary) : invoke(run, target, call);
  summary.cost = Math.max(summary.cost, entry.steps - before);
  return result;
}
