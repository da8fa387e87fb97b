import { invoke } from '../../../analysis/solver/calls.ts';
import type { Run } from '../../../analysis/solver/run.ts';
import { fork } from '../../../analysis/solver/state.ts';
import { type Thing, UNKNOWN, type Value } from '../../../analysis/solver/values.ts';

/** Runs what a framework runs before a handler. One that only `may` run proves nothing about the request. */
export function runFilter(run: Run, filter: Thing, self?: Value, may = false): void {
  const { start } = run.frame.node;
  const path = () => invoke(run, filter, { self, args: [], at: { start, end: start } });
  if (run.state.alive) fork(run.state, may ? [path, () => UNKNOWN] : [path]);
}
