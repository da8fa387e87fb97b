import { availableParallelism } from 'node:os';
import { setImmediate } from 'node:timers/promises';
import type { RunContext } from '../model/progress.ts';
import type { SourceFile } from './discover.ts';
import { type LoweredFile, lowerFile } from './lower-file.ts';

const BATCH_CHARACTERS = 100_000;
/** A thread takes about as long to start as this much text takes to parse. */
const BATCHES_PER_THREAD = 8;
const MAX_THREADS = 7;

/** The last scan's files, so that a rescan after a fix parses only what changed. */
let previous = new Map<string, { text: string; lowered: LoweredFile }>();

function batchesOf(files: readonly SourceFile[]): SourceFile[][] {
  const batches: SourceFile[][] = [];
  let size = Number.POSITIVE_INFINITY;
  for (const file of files) {
    if (size >= BATCH_CHARACTERS) {
      batches.push([]);
      size = 0;
    }
    batches.at(-1)?.push(file);
    size += file.text.length;
  }
  return batches;
}

async function startThreads(batches: number) {
  const threads = Math.min(availableParallelism() - 1, MAX_THREADS, Math.floor(batches / BATCHES_PER_THREAD));
  // The worker exists only as a built file.
  if (threads < 1 || import.meta.url.endsWith('.ts')) return undefined;
  const { Piscina } = await import('piscina');
  const filename = new URL('worker.js', import.meta.url).href;
  return new Piscina<SourceFile[], string[]>({
    filename,
    minThreads: threads,
    maxThreads: threads,
    concurrentTasksPerWorker: 3,
  });
}

/** Parses and lowers files, on this thread and, when there is enough work, on others too. */
export async function lowerAll(
  files: readonly SourceFile[],
  { signal, onProgress }: RunContext,
): Promise<Map<string, LoweredFile>> {
  const done: typeof previous = new Map();
  for (const { path, text } of files) {
    const known = previous.get(path);
    if (known?.text === text) done.set(path, known);
  }
  const queue = batchesOf(files.filter(({ path }) => !done.has(path)));
  const work = async (lowerBatch: (batch: SourceFile[]) => Promise<LoweredFile[]>) => {
    for (let batch = queue.pop(); batch; batch = queue.pop()) {
      signal?.throwIfAborted();
      const results = await lowerBatch(batch);
      for (const [index, { path, text }] of batch.entries())
        done.set(path, { text, lowered: results[index] ?? { errors: [], ignores: [] } });
      onProgress?.({ type: 'phase', phase: 'parse', done: done.size, total: files.length });
      await setImmediate();
    }
  };

  const pool = await startThreads(queue.length);
  const remote = async (batch: SourceFile[]) =>
    ((await pool?.run(batch)) ?? []).map((json) => JSON.parse(json) as LoweredFile);
  try {
    const threads = Array.from({ length: (pool?.maxThreads ?? 0) * 3 }, () => work(remote));
    await Promise.all([...threads, work((batch) => Promise.all(batch.map(lowerFile)))]);
  } finally {
    queue.length = 0;
    await pool?.destroy();
  }
  previous = done;
  return new Map([...done].map(([path, { lowered }]) => [path, lowered]));
}
