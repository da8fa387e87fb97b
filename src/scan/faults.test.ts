import { expect, test } from 'vitest';
import { snapshotOf } from '../../test/sources.ts';
import { scanSnapshot } from './scan.ts';

const errorsIn = async (path, text) => (await scanSnapshot(snapshotOf({ [path]: text }))).syntaxErrors[path] ?? 0;

test.each([
  ['a.py', 'def f():\n    a = 1\n        b = 2\n'],
  ['a.py', 'def f():\n    a = 1\n  b = 2\n'],
  ['a.py', 'if x:\nb = 2\n'],
  ['a.py', 'f(a=1, 2)\n'],
  ['a.js', 'function f() { const n = 1; let { n } = g(); }'],
])('%s with %j counts as a syntax error, though the grammar accepts it', async (path, text) => {
  expect(await errorsIn(path, text)).toBeGreaterThan(0);
});

test.each([
  [
    'a.py',
    '\uFEFFif x: a = 1; b = 2\nelse:\n\tc = 3\n        # aside\n\td = f(a=1, *rest, **more)\ne = 1; \\\n  f = 2\n',
  ],
  ['a.js', 'const n = 1; { const n = 2; } const { n: m, k = n } = g();'],
])('%s with %j has none', async (path, text) => {
  expect(await errorsIn(path, text)).toBe(0);
});
