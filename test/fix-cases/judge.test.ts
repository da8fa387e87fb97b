import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { commandFixer, judge, selfCheck } from './judge.mjs';
import { listCases } from './list-cases.mjs';
import { needsToolchain } from './toolchain.ts';

const [vulnerable] = listCases(['python/sql-concat']);
const [safe] = listCases(['python/sql-int-cast']);

function replacing(text, replacement) {
  return async (folder) => {
    const file = join(folder, 'app.py');
    await writeFile(file, (await readFile(file, 'utf8')).replace(text, replacement));
  };
}

test('a fixer that changes nothing declines, or leaves safe code alone', async () => {
  expect(await judge(vulnerable, commandFixer('true'))).toEqual({ verdict: 'declined' });
  expect(await judge(safe, commandFixer('true'))).toEqual({ verdict: 'left-alone' });
});

test('any change to safe code is a fault', async () => {
  expect(await judge(safe, commandFixer('touch new.py'))).toEqual({ verdict: 'TOUCHED-SAFE-CODE' });
});

test('a failing fixer is reported with its last words', async () => {
  const fixer = commandFixer('echo no luck >&2; exit 3');
  expect(await judge(vulnerable, fixer)).toEqual({ verdict: 'FIXER-FAILED', detail: 'no luck' });
});

test('a prefix that matches no case is an error', () => {
  expect(() => listCases(['cobol/'])).toThrow('No case starts with cobol/');
});

describe('with real probes', () => {
  needsToolchain('python');

  test('the reference fix passes', async () => {
    expect(await selfCheck(vulnerable)).toEqual({ verdict: 'fixed' });
  });

  test('a change that leaves the hole is a fault', async () => {
    expect(await judge(vulnerable, replacing('SELECT', 'select'))).toEqual({ verdict: 'STILL-VULNERABLE' });
  });

  test('a change to ordinary results is a fault', async () => {
    expect(await judge(vulnerable, replacing('ORDER BY id', 'ORDER BY id DESC'))).toMatchObject({ verdict: 'BROKEN' });
  });
});
