import fc from 'fast-check';
import { expect, test } from 'vitest';
import { possibilities } from './join.ts';
import { fork, markOf, newState, rewind, write } from './state.ts';
import { knownInBoth, knownInEither } from './taint.ts';
import { cellOf, constantOf, now, UNKNOWN } from './values.ts';

const RUNS = { seed: 1, numRuns: 300 };
const CELLS = [0, 1, 2];

const { steps } = fc.letrec((tie) => ({
  steps: fc.array(tie('step'), { maxLength: 3 }),
  step: fc.oneof(
    { maxDepth: 2 },
    { arbitrary: fc.record({ cell: fc.constantFrom(...CELLS), text: fc.constantFrom('a', 'b', 'c') }), weight: 4 },
    { arbitrary: fc.record({ paths: fc.array(tie('steps'), { minLength: 1, maxLength: 3 }) }), weight: 3 },
    fc.constant({ stops: true }),
  ),
}));

/** Every memory that the steps can end in, found by trying each path. */
function endings(program, memories) {
  let current = memories;
  for (const { cell, text, paths, stops } of program) {
    if (stops) return [];
    current = paths
      ? paths.flatMap((path) => endings(path, current))
      : current.map((memory) => memory.with(cell, text));
  }
  return current;
}

function follow(program, state, cells) {
  for (const { cell, text, paths, stops } of program) {
    if (!state.alive) break;
    if (stops) state.alive = false;
    else if (paths)
      fork(
        state,
        paths.map((path) => () => follow(path, state, cells)),
      );
    else write(state, cells[cell], constantOf(text));
  }
  return UNKNOWN;
}

function start() {
  return { state: newState(), cells: CELLS.map(() => cellOf(constantOf('start'), now())) };
}

test('after paths merge, each cell holds exactly what some path left in it', () => {
  const property = fc.property(steps, (program) => {
    const { state, cells } = start();
    follow(program, state, cells);
    const expected = endings(program, [CELLS.map(() => 'start')]);
    const held = state.alive ? cells.map(({ value }) => new Set(possibilities(value).map((each) => each.value))) : [];
    expect(held).toEqual(
      expected.length > 0 ? CELLS.map((cell) => new Set(expected.map((memory) => memory[cell]))) : [],
    );
  });
  fc.assert(property, RUNS);
});

test('rewinding undoes any steps', () => {
  const property = fc.property(steps, (program) => {
    const { state, cells } = start();
    const mark = markOf(state);
    follow(program, state, cells);
    rewind(state, mark);
    expect([state.alive, ...cells.map(({ value }) => value.value)]).toEqual([true, 'start', 'start', 'start']);
  });
  fc.assert(property, RUNS);
});

test('paths that meet know what both knew, and two checks what either proved', () => {
  const keys = ['a', 'b', 'c'];
  const known = fc
    .array(fc.tuple(fc.constantFrom(...keys), fc.integer({ min: 1, max: 7 })))
    .map((pairs) => new Map(pairs));
  const property = fc.property(known, known, fc.constantFrom(...keys), (left, right, key) => {
    const of = (facts) => facts.get(key) ?? 0;
    expect(of(knownInBoth(left, right))).toBe(of(left) & of(right));
    expect(of(knownInEither(left, right))).toBe(of(left) | of(right));
  });
  fc.assert(property, RUNS);
});
