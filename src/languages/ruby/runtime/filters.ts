import { invoke } from '../../../analysis/solver/calls.ts';
import { taintIn } from '../../../analysis/solver/containers.ts';
import type { Run } from '../../../analysis/solver/run.ts';
import { fork } from '../../../analysis/solver/state.ts';
import { type Thing, UNKNOWN, type Value } from '../../../analysis/solver/values.ts';
import { perRun } from './project.ts';

const COSTLY_STEPS = 1000;

/** Filters that take long and leave no outside data behind, as a login does. One run shows their flaws. */
const exhausted = perRun(() => new Set<Thing>());

/** Runs what a framework runs before a handler. One that only `may` run proves nothing about the request. */
export function runFilter(run: Run, filter: Thing, self: Value, may = false): void {
  if (!run.state.alive || exhausted(run).has(filter)) return;
  const { start } = run.frame.node;
  const { steps } = run.entry;
  const held = taintIn(run, self);
  const path = () => invoke(run, filter, { self, args: [], at: { start, end: start } });
  fork(run.state, may ? [path, () => UNKNOWN] : [path]);
  if (run.entry.steps - steps > COSTLY_STEPS && taintIn(run, self) === held) exhausted(run).add(filter);
}
