import { HAZARD, HTML, SHELL, SQL } from '../../../analysis/hazards.ts';
import type { LibraryCall } from '../../../analysis/library/model.ts';
import { registerHandler } from '../../../analysis/solver/handlers.ts';
import { readSource } from '../../../analysis/solver/members.ts';
import { here, type Run } from '../../../analysis/solver/run.ts';
import { deriveTaint } from '../../../analysis/solver/taint.ts';
import { type Code, thingOf, unknownWith, type Value } from '../../../analysis/solver/values.ts';

// Outside data that one request leaves in the session or in a table, and another reads. Only a key or column that is
// seen to receive such data counts as a source.

/** The session, or one table. */
interface Store {
  /** What the data under each key can do. */
  hazards: Map<string, number>;
  /** The scripts that have read it since it last changed. */
  readers: Set<Code>;
}

interface Stores {
  byName: Map<string, Store>;
  waiting: Set<Code>;
  reruns: number;
}

/** Stored names and addresses are most often checked by a look-up, which proves nothing to the solver. */
const KEPT = HTML | SQL | SHELL | HAZARD.code | HAZARD.serialised;
const MAX_STEPS_TO_RERUN = 20_000;
/** What is kept under such a name may be meant to be shown as HTML, which a fix must not escape. */
const MARKUP_NAME = /html|content|markup|template/;
const storesOfRun = new WeakMap<Run, Stores>();

function storesOf(run: Run): Stores {
  const stores = storesOfRun.get(run) ?? { byName: new Map(), waiting: new Set(), reruns: 0 };
  storesOfRun.set(run, stores);
  return stores;
}

function storeNamed(run: Run, name: string): Store {
  const { byName } = storesOf(run);
  const store = byName.get(name) ?? { hazards: new Map(), readers: new Set() };
  byName.set(name, store);
  return store;
}

/** Whether the current script runs once more, because data that it reads has since been found to be outside data. */
export function startsAgain(run: Run): boolean {
  return run.entry.handler !== undefined && storesOf(run).waiting.delete(run.entry.handler);
}

export function noteStored(run: Run, name: string, key: string, hazards: number): void {
  const store = storeNamed(run, name);
  const before = store.hazards.get(key) ?? 0;
  if ((hazards & KEPT & ~before) === 0) return;
  store.hazards.set(key, before | (hazards & KEPT));
  const stores = storesOf(run);
  for (const code of store.readers) {
    if (stores.waiting.has(code)) continue;
    stores.waiting.add(code);
    // The solver runs a handler once for each list of parameters.
    registerHandler(run, thingOf('function', { code }), { parameters: [{ type: `run ${++stores.reruns}` }] });
  }
  store.readers.clear();
}

/** The keys of a store that hold outside data. */
export function storedKeys(run: Run, name: string): string[] {
  const store = storeNamed(run, name);
  const { handler } = run.entry;
  const isScript = handler !== undefined && handler.scope.parent === undefined && handler.node.name === '';
  if (isScript && run.entry.steps < MAX_STEPS_TO_RERUN) store.readers.add(handler);
  return [...store.hazards.keys()];
}

export function readStored({ run, at }: LibraryCall, name: string, key: string): Value {
  const source = readSource(run, 'text', at);
  const clears = ~(storeNamed(run, name).hazards.get(key) ?? 0);
  return unknownWith(
    deriveTaint([source], { at: here(run, at), clears, opaque: MARKUP_NAME.test(key), key: `stored ${name}:${key}:` }),
  );
}
