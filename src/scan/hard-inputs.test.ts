import { describe, expect, test } from 'vitest';
import { snapshotOf } from '../../test/sources.ts';
import { scanSnapshot } from './scan.ts';

const times = (count, line, separator = '\n') =>
  Array.from({ length: count }, (_, index) => line(index)).join(separator);
const filesOf = (count, entry) => Object.fromEntries(Array.from({ length: count }, (_, index) => entry(index)));

const express = (body, top = '') => `const { exec } = require('child_process');
${top}
require('express')().get('/', (req, res) => {
let x = req.query.x;
${body}
});`;

const flask = (body, top = '') => `import os
from flask import request
${top}
def view():
${body}
`;

async function outcomeOf(files) {
  const { findings, notRun } = await scanSnapshot(snapshotOf(files));
  return { found: findings.map(({ ruleId }) => ruleId), gaps: notRun.map(({ reason }) => reason) };
}

const FOUND = { found: ['command-injection'], gaps: [] };

describe('finds the flaw in full', () => {
  test.each(
    Object.entries({
      'after 10,000 branches': { 'a.js': express(`${times(10_000, (n) => `if (f(${n})) x += '${n}';`)}\nexec(x);`) },
      'after 10,000 guards': {
        'a.js': express(`${times(10_000, (n) => `if (req.query.a${n} !== 'a') return;`)}\nexec(x);`),
      },
      'in the last of 10,000 cases': {
        'a.js': express(`switch (f()) {\n${times(10_000, (n) => `case ${n}: x = 'a'; break;`)}\ndefault: exec(x); }`),
      },
      'in the last of 3,000 elif arms': {
        'a.py': flask(
          `  if f():\n    pass\n${times(3000, (n) => `  elif f(${n}):\n    y = ${n}`)}\n  else:\n    os.system(request.args['x'])`,
        ),
      },
      'in one of 3,000 objects': {
        'a.js': express(`let o = {};\n${times(3000, (n) => `if (f()) o = { q: ${n === 7 ? 'x' : n} };`)}\nexec(o.q);`),
      },
      'in one of 500 strings': {
        'a.js': express(
          `let s;\n${times(500, (n) => `if (f()) s = 'a${n} ' + ${n === 0 ? 'x' : 'encodeURIComponent(+x)'};`)}\nexec(s);`,
        ),
      },
      'after a string doubles 100 times': {
        'a.js': express(`let s = 'ab';\n${times(100, () => 's += s;')}\nexec(s + x);`),
      },
      'beside a literal of a megabyte': { 'a.js': express(`exec('${'a b '.repeat(250_000)}' + x);`) },
      'in a list of 100,000 items': { 'a.js': express(`exec([${times(100_000, () => '1', ', ')},\nx].join(' '));`) },
      'in the last entry of a table of 100 functions': {
        'a.js': express(
          'table[req.query.name](x);',
          `const table = { ${times(100, (n) => `f${n}: (y) => y,`)}\nlast: (y) => exec(y) };`,
        ),
      },
      'below calls that double 25 times': {
        'a.js': express(
          'f0(x);',
          `${times(25, (n) => `function f${n}(y) { f${n + 1}(y); f${n + 1}(y); }`)}\nfunction f25(y) { exec(y); }`,
        ),
      },
      'whose source is read in a cycle of calls': {
        'a.py': flask('  os.system(read())', "def read():\n  if f():\n    view()\n  return request.args['x']"),
      },
      'whose source is read late in a function that built its objects long before': {
        'a.py': flask(
          `${times(100, () => '  f(1)')}\n  job = Job(Shell())\n  job.start(request.args['x'])`,
          'class Shell:\n  def run(self, c):\n    os.system(c)\nclass Job:\n  def __init__(self, s):\n    self.s = s\n  def start(self, c):\n    self.s.run(c)',
        ),
      },
      'whose source is 300 calls away': {
        'a.py': flask(
          '  os.system(f0())',
          `${times(300, (n) => `def f${n}():\n  return f${n + 1}()`)}\ndef f300():\n  return request.args['x']`,
        ),
      },
      'among 30 modules that all import each other': {
        ...filesOf(30, (n) => [`m${n}.py`, `${times(30, (other) => `from m${other} import *`)}\nmissing()`]),
        'a.py': flask("  os.system(request.args['x'])", 'from m0 import *'),
      },
      'below 2,000 base classes': {
        'a.py': flask(
          "  C2000()\n  os.system(request.args['x'])",
          `class C0: pass\n${times(2000, (n) => `class C${n + 1}(C${n}): pass`)}`,
        ),
      },
      'among 14 routers that all mount each other': {
        'a.js': express(
          'exec(x);',
          `${times(14, (n) => `const r${n} = require('express').Router();`)}
${times(14, (n) => times(14, (other) => `r${n}.use('/a', r${other});`))}
r0.get('/b', () => {});`,
        ),
      },
    }),
  )('%s', async (_, files) => {
    expect(await outcomeOf(files)).toEqual(FOUND);
  });
});

describe('says that it was cut off, and still finds a flaw nearby', () => {
  test.each(
    Object.entries({
      'in 20,000 brackets': express(`exec(x);\nx = ${'(\n'.repeat(20_000)}x${')'.repeat(20_000)};`),
      'in 5,000 nested lists': express(`exec(x);\nx = ${'[\n'.repeat(5000)}x${']'.repeat(5000)};`),
      'in 2,000 nested branches': express(`${'if (f()) {\n'.repeat(2000)}g(x);${'}'.repeat(2000)}\nexec(x);`),
      'in 2,000 nested loops': express(`${'while (f()) {\n'.repeat(2000)}x += x;${'}'.repeat(2000)}\nexec(x);`),
      'in 2,000 nested callbacks': express(`${'f(() => {\n'.repeat(2000)}g(x);${'})'.repeat(2000)}\nexec(x);`),
      'in a chain of 10,000 calls': express(`exec(x);\nx${'\n.trim()'.repeat(10_000)};`),
      'in 1,000 functions that pass data down': express(
        'exec(x);\nf0(x);',
        times(1000, (n) => `function f${n}(y) { f${n + 1}(y); }`),
      ),
    }),
  )('%s', async (_, text) => {
    expect(await outcomeOf({ 'a.js': text })).toEqual({
      found: FOUND.found,
      gaps: [expect.stringMatching(/too deeply|more calls than are followed/)],
    });
  });

  test('in a chain of 1,000 imports', async () => {
    const chain = filesOf(1000, (n) => [
      `m${String(n).padStart(4, '0')}.js`,
      `require('./m${String(n + 1).padStart(4, '0')}.js');`,
    ]);
    const { found, gaps } = await outcomeOf({ ...chain, 'z.js': express('exec(x);') });
    expect(found).toEqual(FOUND.found);
    expect([...new Set(gaps)]).toEqual(['its code or its imports nest too deeply']);
  });
});
