import { availableParallelism } from 'node:os';
import { Worker } from 'node:worker_threads';
import { countParsing } from './busy-cores.ts';
import { type PackedBatch, type ParseJob, parseBatch } from './parse-batch.ts';

/** A thread takes about as long to start as this much text takes to parse. */
const CHARACTERS_PER_THREAD = 600_000;
/** The main thread lowers what the others parse, and cannot keep up with more. */
const MAX_THREADS = 4;

export interface ParseThread {
  parse(this: void, jobs: readonly ParseJob[]): Promise<PackedBatch>;
  stop(): void;
}

function startThread(): ParseThread {
  const worker = new Worker(new URL('worker.js', import.meta.url));
  countParsing(1);
  const waiting: ((batch?: PackedBatch) => void)[] = [];
  let hasFailed = false;
  worker.on('message', (batch: PackedBatch) => waiting.shift()?.(batch));
  worker.on('error', () => {
    hasFailed = true;
    for (const answer of waiting.splice(0)) answer();
  });
  const ask = (jobs: readonly ParseJob[]) =>
    new Promise<PackedBatch | undefined>((resolve) => {
      waiting.push(resolve);
      worker.postMessage(jobs);
    });
  return {
    // A thread that cannot start, or runs out of memory, leaves its work to this one.
    parse: async (jobs) => (hasFailed ? undefined : await ask(jobs)) ?? parseBatch(jobs),
    stop() {
      countParsing(-1);
      void worker.terminate();
    },
  };
}

/** As many threads as are worth starting for this much text, which may be none. */
export function startThreads(characters: number): ParseThread[] {
  const count = Math.min(availableParallelism() - 1, MAX_THREADS, Math.floor(characters / CHARACTERS_PER_THREAD));
  // The worker exists only as a built file.
  return import.meta.url.endsWith('.ts') ? [] : Array.from({ length: count }, startThread);
}
