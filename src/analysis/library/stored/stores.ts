import { HAZARD, HTML, SHELL, SQL } from '../../hazards.ts';
import type { LibraryCall } from '../model.ts';
import { registerHandler } from '../../solver/handlers.ts';
import { readSource } from '../../solver/members.ts';
import { type Entry, here, type Run } from '../../solver/run.ts';
import { deriveTaint, isLocal, liveHazards, type Taint } from '../../solver/taint.ts';
import { type Code, unknownWith, type Value } from '../../solver/values.ts';

// Outside data that one request leaves in the session or in a table, and another reads. Only a key or column that is
// seen to receive such data counts as a source.

/** The session, or one table. */
interface Store {
  /** What the data under each key can do. */
  hazards: Map<string, number>;
  /** The handlers that have read it since it last changed. */
  readers: Map<Code, Entry>;
}

interface Stores {
  byName: Map<string, Store>;
  /** The handlers that are due to run again, with the count of that run. */
  waiting: Map<Code, number>;
  reruns: number;
}

/** Stored names and addresses are most often checked by a look-up, which proves nothing to the solver. */
const KEPT = HTML | SQL | SHELL | HAZARD.code | HAZARD.serialised;
const MAX_STEPS_TO_RERUN = 20_000;
/** What is kept under such a name may be meant to be shown as HTML, which a fix must not escape. */
const MARKUP_NAME = /html|content|markup|template/;
const storesOfRun = new WeakMap<Run, Stores>();

function storesOf(run: Run): Stores {
  const stores = storesOfRun.get(run) ?? { byName: new Map(), waiting: new Map(), reruns: 0 };
  storesOfRun.set(run, stores);
  return stores;
}

function storeNamed(run: Run, name: string): Store {
  const { byName } = storesOf(run);
  const store = byName.get(name) ?? { hazards: new Map(), readers: new Map() };
  byName.set(name, store);
  return store;
}

/** Whether the current script runs once more, because data that it reads has since been found to be outside data. */
export function startsAgain(run: Run): boolean {
  const { handler, request } = run.entry;
  return request?.handler.rerun !== undefined && handler !== undefined && storesOf(run).waiting.delete(handler);
}

/** What a value can do once it is stored. The program's own input does not become a request's by that. */
export function hazardsToStore(run: Run, taint: Taint | undefined): number {
  return isLocal(taint) ? 0 : liveHazards(taint, run.state.known);
}

export function noteStored(run: Run, name: string, key: string, hazards: number, alsoKept = 0): void {
  const store = storeNamed(run, name);
  const before = store.hazards.get(key) ?? 0;
  const kept = hazards & (KEPT | alsoKept);
  if ((kept & ~before) === 0) return;
  store.hazards.set(key, before | kept);
  const stores = storesOf(run);
  for (const [code, { request, steps }] of store.readers) {
    // Running large pages again would use up the steps that other requests need.
    if (!request || steps > MAX_STEPS_TO_RERUN) continue;
    const { target, handler } = request;
    if ((stores.waiting.get(code) ?? 0) > (handler.rerun ?? 0)) continue;
    stores.waiting.set(code, ++stores.reruns);
    registerHandler(run, target, { ...handler, routes: [], rerun: stores.reruns });
  }
  store.readers.clear();
}

/** The keys of a store that hold outside data. */
export function storedKeys(run: Run, name: string): string[] {
  const store = storeNamed(run, name);
  const { entry } = run;
  if (entry.handler) store.readers.set(entry.handler, entry);
  return [...store.hazards.keys()];
}

export function readStored({ run, at }: LibraryCall, name: string, key: string): Value {
  const source = readSource(run, 'text', at);
  const clears = ~(storeNamed(run, name).hazards.get(key) ?? 0);
  return unknownWith(
    deriveTaint([source], { at: here(run, at), clears, opaque: MARKUP_NAME.test(key), key: `stored ${name}:${key}:` }),
  );
}
