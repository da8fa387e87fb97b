import { once } from 'node:events';
import { availableParallelism } from 'node:os';
import { Worker } from 'node:worker_threads';
import type { Snapshot, SnapshotFile } from '../model/snapshot.ts';
import { parsingThreads } from './busy-cores.ts';
import type { SiftJob } from './sift.ts';

/** A thread takes about as long to start as this many bytes take to read and search. */
const MIN_BYTES = 4_000_000;

/** Leaves out files that cannot match `sign`, where another thread can find that out while this one works. */
export async function siftAside({ folder }: Snapshot, files: readonly SnapshotFile[], sign: RegExp) {
  const isWorthIt = availableParallelism() > 1 && files.reduce((total, { size }) => total + size, 0) >= MIN_BYTES;
  // The worker exists only as a built file.
  if (folder === undefined || !isWorthIt || import.meta.url.endsWith('.ts')) return files;
  const job: SiftJob = { folder, paths: files.map(({ path }) => path), sign, parsing: parsingThreads };
  try {
    const [paths] = (await once(new Worker(new URL('worker.js', import.meta.url), { workerData: job }), 'message')) as [
      string[],
    ];
    const kept = new Set(paths);
    return files.filter(({ path }) => kept.has(path));
  } catch {
    // A thread that cannot start, or runs out of memory, leaves its work to this one.
    return files;
  }
}
