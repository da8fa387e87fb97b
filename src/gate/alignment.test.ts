import fc from 'fast-check';
import { expect, test } from 'vitest';
import { align, mapSpan } from './alignment.ts';
import { findRenames } from './renames.ts';

function follow(before, after, part) {
  const alignment = align(before, after);
  const start = before.indexOf(part);
  const span = mapSpan(alignment, alignment.tokens, { start, end: start + part.length });
  return after.slice(span.start, span.end).trim();
}

test('a span follows its text through new lines, indentation and line ends', () => {
  expect(follow('a()\nrun(x)\n', '\uFEFFimport b\r\nif c:\r\n  a()\r\n  run(x)\r\n', 'run(x)')).toBe('run(x)');
});

test('a rewritten span takes in what replaced it, and a deleted one is empty', () => {
  expect(follow('a = eval(x);\n', 'a = JSON.parse(x);\n', 'eval(x)')).toBe('JSON.parse(x)');
  expect(follow('a()\nrun(x)\nb()\n', 'a()\nb()\n', 'run(x)')).toBe('');
});

test('a change too long for one diff still leads each line to its own', () => {
  const lines = (write) => Array.from({ length: 3000 }, (_, n) => write(n)).join('\n');
  const before = lines((n) => `run("q${n} " + x)`);
  const after = `${'helper(1)\n'.repeat(700)}${lines((n) => `run("q${n} ?", [x])`)}`;
  const { tokens } = align(before, after);
  const kept = tokens.filter(({ start, end }) => /^q\d+$/.test(before.slice(start, end)));
  expect(kept).toHaveLength(3000);
});

test('what is kept is equal on both sides, and in order', () => {
  const text = fc.array(fc.constantFrom('a', 'b', '(', ')', ' ', '\n', '\r\n', 'é😀')).map((parts) => parts.join(''));
  fc.assert(
    fc.property(text, text, (before, after) => {
      const { lines, tokens } = align(before, after);
      for (const kept of [lines, tokens]) {
        for (const [index, { start, end, shift }] of kept.entries()) {
          const previous = kept[index - 1] ?? { end: 0, shift: 0 };
          expect(after.slice(start + shift, end + shift)).toBe(before.slice(start, end));
          expect(start).toBeGreaterThanOrEqual(previous.end);
          expect(start + shift).toBeGreaterThanOrEqual(previous.end + previous.shift);
        }
      }
    }),
    { seed: 1, numRuns: 300 },
  );
});

test('a deleted file is matched with the new file most like it, if any is', () => {
  const deleted = new Map(Object.entries({ old: 'a\nb\nc\nd', gone: 'a\nx\ny\nz' }));
  const added = new Map(Object.entries({ distant: 'a\nb', near: ' a\r\n b\r\n c\r\n' }));
  expect([...findRenames(deleted, added)]).toEqual([['old', 'near']]);
});
