/** How many threads are parsing. Parsing uses every core and solving only one, so other threads do better to wait. */
export const parsingThreads = new Int32Array(new SharedArrayBuffer(Int32Array.BYTES_PER_ELEMENT));

const MAX_WAIT_MS = 100;

export function countParsing(change: 1 | -1): void {
  Atomics.add(parsingThreads, 0, change);
  Atomics.notify(parsingThreads, 0);
}

/** For another thread, between two pieces of its work. The wait is bounded, so a busy server starves no scan. */
export function giveWay(parsing: Int32Array): void {
  const count = Atomics.load(parsing, 0);
  if (count > 0) Atomics.wait(parsing, 0, count, MAX_WAIT_MS);
}
