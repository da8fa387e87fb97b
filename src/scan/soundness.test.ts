import { runInNewContext } from 'node:vm';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { snapshotOf } from '../../test/sources.ts';
import { scanSnapshot } from './scan.ts';

// Random programs are run for real, down many paths. Whatever they do with a request's data, the scan must have seen.

const INPUT = '<input>';
const variable = fc.constantFrom('a', 'b', 'c');
const object = fc.constantFrom('o', 'p');
const place = fc.oneof(
  { arbitrary: variable, weight: 2 },
  { arbitrary: fc.tuple(object, fc.constantFrom('.x', '.y')).map((parts) => parts.join('')), weight: 1 },
);
const atom = fc.oneof(place, place, fc.constantFrom('req.query.q', "'one'", "'two'", 'list.join()', 'shared'));
const value = fc.oneof(
  atom,
  atom,
  fc.tuple(atom, atom).map(([left, right]) => `${left} + ${right}`),
  fc.tuple(atom, atom).map(([left, right]) => `coin() ? ${left} : ${right}`),
  fc.tuple(atom, atom).map(([left, right]) => `second(${left}, ${right})`),
);
const condition = fc.oneof(
  fc.constant('coin()'),
  fc.tuple(place, fc.constantFrom(" === 'one'", " !== 'one'", " === 'two' || coin()")).map((parts) => parts.join('')),
);

const { block } = fc.letrec<Record<string, string>>((tie) => ({
  block: fc.array(tie('statement'), { minLength: 1, maxLength: 4 }).map((lines) => `{\n${lines.join('\n')}\n}`),
  simple: fc.oneof(
    { arbitrary: fc.tuple(place, value).map(([target, source]) => `${target} = ${source};`), weight: 6 },
    { arbitrary: atom.map((command) => `exec(${command}, LINE);`), weight: 2 },
    fc.tuple(object, atom, atom).map(([target, x, y]) => `${target} = { x: ${x}, y: ${y} };`),
    fc.tuple(object, atom).map(([target, source]) => `setX(${target}, ${source});`),
    atom.map((item) => `list.push(${item});`),
    atom.map((item) => `share(${item});`),
    fc.constantFrom('p = o;', 'if (coin()) return;', 'if (coin()) throw new Error();'),
  ),
  statement: fc.oneof(
    { maxDepth: 3 },
    { arbitrary: tie('simple'), weight: 8 },
    fc.tuple(condition, tie('block')).map(([test, body]) => `if (${test}) ${body}`),
    fc.tuple(condition, tie('block'), tie('block')).map(([test, yes, no]) => `if (${test}) ${yes} else ${no}`),
    tie('block').map((body) => `while (coin()) ${body}`),
    fc
      .tuple(tie('block'), fc.constantFrom('break', 'continue'), tie('block'))
      .map(([first, jump, rest]) => `while (coin()) {\n${first}\nif (coin()) ${jump};\n${rest}\n}`),
    fc.tuple(tie('block'), fc.constantFrom('catch', 'finally'), tie('block')).map((parts) => `try ${parts.join(' ')}`),
    tie('block').map((body) => `(() => ${body})();`),
  ),
}));

function programOf(body) {
  const text = `const { exec } = require('child_process');
const { coin } = require('chance');
let shared = 'one';
function second(first, other) { return other; }
function setX(target, x) { target.x = x; }
function share(item) { shared = item; }
require('express')().get('/', (req, res) => {
shared = 'one';
let a = 'one', b = 'one', c = req.query.q, o = { x: 'one', y: 'one' }, p = { x: 'one', y: 'two' }, list = [];
${body}
exec(a, LINE);
exec(b, LINE);
exec(o.x, LINE);
exec(p.y, LINE);
});`;
  return text
    .split('\n')
    .map((line, index) => line.replace('LINE', String(index + 1)))
    .join('\n');
}

/** The lines at which the input reached a command, on any of many runs. */
function linesReached(program) {
  const reached = new Set();
  let state = 1;
  let tosses = 0;
  const coin = () => tosses++ < 24 && (state = (state * 48_271) % 2_147_483_647) % 16 < 9;
  const exec = (command, line) => command.includes(INPUT) && reached.add(line);
  const get = (_pattern, handler) => {
    for (let run = 0; run < 200; run++) {
      tosses = 0;
      try {
        handler({ query: { q: INPUT } });
      } catch {
        // The program's own `throw` ends this run.
      }
    }
  };
  runInNewContext(program, { require: (name) => (name === 'express' ? () => ({ get }) : { exec, coin }) });
  return [...reached];
}

test('finds every flow that running a program shows', async () => {
  await fc.assert(
    fc.asyncProperty(block.map(programOf), async (program) => {
      const { findings, notRun } = await scanSnapshot(snapshotOf({ 'app.js': program }));
      expect(notRun).toEqual([]);
      expect(findings.map(({ line }) => line)).toEqual(expect.arrayContaining(linesReached(program)));
    }),
    { seed: 1, numRuns: 200 },
  );
});
