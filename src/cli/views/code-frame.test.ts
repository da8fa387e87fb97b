import fc from 'fast-check';
import { expect, test } from 'vitest';
import { displayWidth } from '../../text/terminal.ts';
import { codeFrame } from './code-frame.ts';

const screen = (width = 60) => ({ width, paint: (_style, text) => text });

function step(role, line, code, marked, path = 'app.py') {
  const column = code.indexOf(marked) + 1;
  return { role, path, line, column, endLine: line, endColumn: column + marked.length, code };
}

test('marks the source and the sink, and names each file that the flow passes', () => {
  const flow = [
    step('source', 7, '\t名前 = request.args["a"]', 'request.args', 'web.py'),
    step('step', 7, '\t名前 = request.args["a"]', '名前', 'web.py'),
    step('sink', 12, '    rows = run(sql)  # \u001b[2J', 'run(sql)'),
  ];
  expect(codeFrame(screen(), flow, 'app.py')).toEqual([
    '     ╭ web.py',
    '   7 │ 名前 = request.args["a"]',
    '     │        ──────────── source',
    '     ├ app.py',
    String.raw`  12 │ rows = run(sql)  # \u001b[2J`,
    '     │        ^^^^^^^^ sink',
  ]);
});

test('a long flow keeps both ends', () => {
  const steps = Array.from({ length: 10 }, (_, index) => step('step', index + 2, 'a = b', 'b'));
  const lines = codeFrame(
    screen(),
    [step('source', 1, 'b = c', 'c'), ...steps, step('sink', 20, 'f(a)', 'a')],
    'app.py',
  );
  expect(lines).toContain('     ┆ 6 more steps');
  expect(lines.at(-2)).toBe('  20 │ f(a)');
});

test('any line fits the screen, with the mark under the start of the sink', () => {
  const text = fc.string({ unit: fc.constantFrom('a', ' ', '\t', '界', '😀', '\u001b'), maxLength: 150, size: 'max' });
  fc.assert(
    fc.property(text, text, text, fc.integer({ min: 40, max: 120 }), (before, inside, after, width) => {
      const code = `${before}§${inside}${after}`;
      const flow = [step('source', 1, code, '§'), step('sink', 1, code, `§${inside}`)];
      const [line, marks] = codeFrame(screen(width), flow, 'app.py');
      expect(Math.max(displayWidth(line), displayWidth(marks))).toBeLessThanOrEqual(width);
      expect(marks.indexOf('^')).toBe(displayWidth(line.slice(0, line.indexOf('§'))));
    }),
    { seed: 1 },
  );
});
