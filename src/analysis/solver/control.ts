import type * as Ir from '../ir.ts';
import { declareLazily, evaluate } from './evaluate.ts';
import { callLibrary } from './library-calls.ts';
import type { Landing, Run } from './run.ts';
import { assume, capture, fork, markOf, merge, provedBy, rewind, truthOf } from './state.ts';
import { cellOf, NULL, scopeOf, UNKNOWN, type Value } from './values.ts';

const MAX_REPEATED_NESTING = 3;

function landing(run: Run): Landing {
  return { mark: markOf(run.state), outcomes: [] };
}

/** Joins the current path with those that jumped to a landing. */
function arrive(run: Run, { mark, outcomes }: Landing, value: Value): Value {
  if (outcomes.length === 0) return value;
  if (run.state.alive) outcomes.push(capture(run.state, mark, value));
  return merge(run.state, mark, outcomes);
}

function hoist(run: Run, statements: readonly Ir.Node[]): void {
  const { scope } = run;
  for (const node of statements) {
    if (node.op !== 'assign' || node.declare !== 'lazy' || node.target.op !== 'name') continue;
    const cell = cellOf(undefined, scope.born);
    scope.variables.set(node.target.name, cell);
    if (node.value.op === 'closure') cell.value = evaluate(run, node.value);
    else declareLazily(run, cell, () => evaluate(run, node), run.frame.symbol);
  }
}

export function evaluateBlock(run: Run, node: Ir.Block): Value {
  const { scope, frame, state } = run;
  const { breaks } = frame;
  if (node.scoped) run.scope = scopeOf(scope);
  const own = node.breakable && (frame.breaks = landing(run));
  hoist(run, node.body);
  let value: Value = NULL;
  for (const statement of node.body) {
    if (statement.op === 'assign' && statement.declare === 'lazy') continue;
    value = evaluate(run, statement);
    if (!state.alive) break;
  }
  run.scope = scope;
  frame.breaks = breaks;
  return own ? arrive(run, own, value) : value;
}

/** Follows one or both sides of a condition, each knowing what the condition proves. */
export function decide(run: Run, test: Value, whenTrue: () => Value, whenFalse: () => Value): Value {
  const { state } = run;
  if (!state.alive) return UNKNOWN;
  const truth = truthOf(test);
  if (truth !== undefined) {
    run.entry.pruned++;
    return truth ? whenTrue() : whenFalse();
  }
  const side = (holds: boolean, path: () => Value) => () => {
    assume(state, provedBy(test, holds));
    return path();
  };
  return fork(state, [side(true, whenTrue), side(false, whenFalse)]);
}

export function evaluateBranch(run: Run, { test, consequent, alternative }: Ir.Branch): Value {
  return decide(
    run,
    evaluate(run, test),
    () => evaluate(run, consequent),
    () => (alternative ? evaluate(run, alternative) : NULL),
  );
}

/** One more turn of a loop, or none. Gives whether another turn could find something new. */
function iterate(run: Run, node: Ir.Loop): boolean {
  const { frame, state, entry } = run;
  const test = node.test ? evaluate(run, node.test) : UNKNOWN;
  if (!state.alive || truthOf(test) === false) return false;
  const turn = (frame.continues = landing(run));
  const { pruned } = entry;
  const skipped = capture(state, turn.mark, NULL);
  assume(state, provedBy(test, true));
  evaluate(run, node.body);
  if (state.alive) turn.outcomes.push(capture(state, turn.mark, NULL));
  rewind(state, turn.mark);
  let spreads = false;
  for (const { changes } of turn.outcomes) {
    for (const [cell, value] of changes ?? []) {
      spreads ||= ((value?.taint?.hazards ?? 0) & ~(cell.value?.taint?.hazards ?? 0)) !== 0;
    }
  }
  merge(state, turn.mark, [skipped, ...turn.outcomes]);
  return turn.outcomes.length > 0 && (spreads || entry.pruned > pruned);
}

export function evaluateLoop(run: Run, node: Ir.Loop): Value {
  const { frame, entry } = run;
  const { breaks, continues } = frame;
  const exits = (frame.breaks = landing(run));
  const turns = entry.loops++ < MAX_REPEATED_NESTING ? 3 : 1;
  for (let turn = 0; turn < turns && iterate(run, node); turn++);
  entry.loops--;
  frame.breaks = breaks;
  frame.continues = continues;
  // The loop ends when its test fails: `while (bad(x)) x = clean(x)` leaves x checked.
  if (node.test && run.state.alive && node.test.op !== 'constant' && entry.exposed) {
    assume(run.state, provedBy(evaluate(run, node.test), false));
  }
  arrive(run, exits, NULL);
  return NULL;
}

export function evaluateTry(run: Run, node: Ir.Try): Value {
  const { entry, state } = run;
  const outer = entry.throws;
  const thrown = landing(run);
  const { mark } = thrown;
  if (node.handlers.length > 0) entry.throws = thrown;
  const value = evaluate(run, node.body);
  entry.throws = outer;
  const ended = capture(state, mark, value);
  const outcomes = state.alive ? [ended] : [];

  // Any call may throw, so a handler sees the state from before, after or within the body, and none of its guards.
  const overwritten = state.trail
    .slice(mark.length)
    .flatMap(({ cell, before }) => (before?.taint ? [[cell, before] as const] : []));
  const starts = [{ changes: undefined }, { changes: new Map(overwritten) }, ended, ...thrown.outcomes];
  const unguarded = starts.map(({ changes }) => ({ changes, known: mark.known, value: NULL }));
  for (const handler of node.handlers) {
    merge(state, mark, unguarded);
    const handled = evaluate(run, handler);
    if (state.alive) outcomes.push(capture(state, mark, handled));
  }
  const result = merge(state, mark, outcomes);
  if (!node.cleanup) return result;
  const { alive } = state;
  if (!alive) merge(state, mark, unguarded);
  evaluate(run, node.cleanup);
  state.alive &&= alive;
  return result;
}

export function evaluateJump(run: Run, node: Ir.Jump): Value {
  const { frame, state } = run;
  const value = node.value ? evaluate(run, node.value) : NULL;
  if (node.kind === 'yield') {
    (frame.yielded ??= []).push(value);
    return UNKNOWN;
  }
  if (!state.alive) return UNKNOWN;
  if (node.kind === 'return' && frame.responder && node.value) {
    const { api, receiver } = frame.responder;
    callLibrary(run, api, { at: node, receiver, args: [{ value, at: node.value }] });
  }
  const targets = { return: frame.returns, throw: run.entry.throws, break: frame.breaks, continue: frame.continues };
  // Outside a loop, as in a block passed to an iterator, `break` and `continue` leave the function.
  const target = targets[node.kind] ?? (node.kind === 'throw' ? undefined : frame.returns);
  target?.outcomes.push(capture(state, target.mark, value));
  state.alive = false;
  return UNKNOWN;
}
