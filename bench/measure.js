import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { run } from './run.js';

const SCRATCH = mkdtempSync(join(tmpdir(), 'caulk-bench-'));
process.on('exit', () => rmSync(SCRATCH, { recursive: true, force: true }));

/** A new folder that lasts as long as the benchmark. */
export function scratchFolder() {
  return mkdtempSync(join(SCRATCH, 'run-'));
}

/** One run of a program, with all its threads and children. Processor time and memory come from GNU `time`. */
export function measure(command, env) {
  const started = performance.now();
  const { stdout, stderr } = run(['time', '--format=\n%U %S %M', ...command], env);
  const seconds = (performance.now() - started) / 1000;
  const [user, system, kilobytes] = stderr.trimEnd().split('\n').at(-1).split(' ').map(Number);
  return { seconds, cpuSeconds: user + system, megabytes: (kilobytes * 1024) / 1e6, stdout };
}

/** Runs the trials in turn, so that a busy spell costs them all alike, and keeps each one's median run. */
export function compare(trials, rounds) {
  const runs = trials.map(() => []);
  for (let round = 0; round < rounds; round++) {
    for (const [index, trial] of trials.entries()) runs[index].push(trial.run());
  }
  return trials.map(({ name }, index) => ({
    name,
    ...runs[index].toSorted((a, b) => a.seconds - b.seconds)[rounds >> 1],
  }));
}

export const COLUMNS = ['clock (s)', 'CPU (s)', 'memory (MB)'];

export function cellsOf({ seconds, cpuSeconds, megabytes }) {
  return [seconds.toFixed(2), cpuSeconds.toFixed(2), megabytes.toFixed(0)];
}
