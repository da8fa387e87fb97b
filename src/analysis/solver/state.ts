import { UNTRUSTED } from '../hazards.ts';
import { join, settled } from './join.ts';
import { type Known, knownInBoth, knownInEither, NOTHING_KNOWN, rulesOut } from './taint.ts';
import { type Cell, type Facts, factsOf, now, UNKNOWN, type Value } from './values.ts';

/**
 * The program's memory on the current path. Cells change in place and the trail remembers their old values, so a
 * branch costs as much as it writes, however large the heap is.
 */
export interface State {
  trail: { cell: Cell; before: Value | undefined }[];
  known: Known;
  /** False after a jump, until another path takes over. */
  alive: boolean;
}

/** A point that several paths start from. */
export interface Mark {
  length: number;
  known: Known;
}

/** Where one path from a mark ended. */
export interface Outcome {
  changes: Map<Cell, Value | undefined> | undefined;
  known: Known;
  value: Value;
}

export function newState(): State {
  return { trail: [], known: NOTHING_KNOWN, alive: true };
}

export function write(state: State, cell: Cell, value: Value | undefined): void {
  cell.written = now();
  cell.pending = undefined;
  if (cell.value === value) return;
  state.trail.push({ cell, before: cell.value });
  cell.value = value;
}

export function markOf(state: State): Mark {
  return { length: state.trail.length, known: state.known };
}

export function capture(state: State, mark: Mark, value: Value): Outcome {
  let changes: Outcome['changes'];
  for (let index = mark.length; index < state.trail.length; index++) {
    const cell = state.trail[index]?.cell;
    if (cell) (changes ??= new Map<Cell, Value | undefined>()).set(cell, cell.value);
  }
  return { changes, known: state.known, value };
}

export function rewind(state: State, mark: Mark): void {
  while (state.trail.length > mark.length) {
    const undone = state.trail.pop();
    if (undone) undone.cell.value = undone.before;
  }
  state.known = mark.known;
  state.alive = true;
}

export function assume(state: State, known: Known): void {
  state.known = knownInEither(state.known, known);
}

/** What it proves that a value is truthy, or falsy. An empty value can do no harm. */
export function provedBy(value: Value, truth: boolean): Known {
  const facts = factsOf(value);
  if (truth) return facts?.whenTrue ?? NOTHING_KNOWN;
  const empty = value.kind === 'thing' && value.role === 'scalar' ? NOTHING_KNOWN : rulesOut(value.taint, UNTRUSTED);
  return facts ? knownInEither(facts.whenFalse, empty) : empty;
}

/** Whether a value is truthy, if that is certain. */
export function truthOf(value: Value): boolean | undefined {
  if (value.kind === 'thing') return value.facts?.truth;
  // "0" is false in some languages and true in others.
  if (value.kind !== 'constant' || value.assumed || value.value === '0') return undefined;
  return Boolean(value.value);
}

function factsAcross(outcomes: readonly Outcome[], shared: Known): Facts | undefined {
  if (outcomes.every(({ known, value }) => known === shared && !factsOf(value))) return undefined;
  const when = (truth: boolean) => {
    const possible = outcomes.filter(({ value }) => truthOf(value) !== !truth);
    const each = possible.map(({ known, value }) => knownInEither(known, provedBy(value, truth)));
    return each.length > 0 ? each.reduce(knownInBoth) : NOTHING_KNOWN;
  };
  return { whenTrue: when(true), whenFalse: when(false) };
}

function mergeCell(state: State, cell: Cell, outcomes: readonly Outcome[]): void {
  const ends = outcomes.map(({ changes }) => (changes?.has(cell) ? changes.get(cell) : cell.value));
  if (ends.every((end) => end === ends[0])) return write(state, cell, ends[0]);
  const values = outcomes.flatMap(({ known }, index) => {
    const end = ends[index];
    return end ? [known === state.known ? end : settled(end, known)] : [];
  });
  const [only] = values;
  // A member that one path lacks is not a constant on all of them.
  const lacking = values.length < ends.length && values.length === 1 && only?.kind === 'constant';
  write(state, cell, lacking ? { ...only, assumed: true } : join(values));
}

/** Continues from a mark with everything that the outcomes allow, and gives their joined value. */
export function merge(state: State, mark: Mark, outcomes: readonly Outcome[]): Value {
  rewind(state, mark);
  const [first] = outcomes;
  if (!first) {
    state.alive = false;
    return UNKNOWN;
  }
  state.known = outcomes.map(({ known }) => known).reduce(knownInBoth);
  let merged: Set<Cell> | undefined;
  for (const { changes } of outcomes) {
    for (const cell of changes?.keys() ?? []) {
      if (merged?.has(cell)) continue;
      (merged ??= new Set()).add(cell);
      mergeCell(state, cell, outcomes);
    }
  }
  if (outcomes.length === 1) return first.value;
  const values = outcomes.map(({ value, known }) => (known === state.known ? value : settled(value, known)));
  return join(values, factsAcross(outcomes, state.known));
}

/** Follows each path from the current state, then continues with what any of them allows. */
export function fork(state: State, paths: readonly (() => Value)[]): Value {
  const [only] = paths;
  if (only && paths.length === 1) return only();
  const mark = markOf(state);
  const outcomes: Outcome[] = [];
  for (const path of paths) {
    const value = path();
    if (state.alive) outcomes.push(capture(state, mark, value));
    rewind(state, mark);
  }
  return merge(state, mark, outcomes);
}
