import { once } from 'node:events';
import { chmodSync } from 'node:fs';
import { expect, test } from 'vitest';
import manifest from '../../package.json' with { type: 'json' };
import { makeFolder, makeRepository } from '../repository.ts';
import { caulk, flawedModule, startCaulk } from './caulk.ts';

test('help and version', async () => {
  const { root } = makeFolder();
  expect(await caulk(root, ['--version'])).toEqual({ status: 0, stdout: `${manifest.version}\n`, stderr: '' });
  expect(await caulk(root, ['fix', '--help'])).toMatchObject({
    status: 0,
    stdout: expect.stringContaining('--dry-run'),
  });
  expect(await caulk(root, [])).toMatchObject({ status: 2, stderr: expect.stringContaining('Usage: caulk') });
});

test.each([
  [['scna'], 'Did you mean scan?'],
  [['scan', '--format', 'xml'], 'Allowed choices are table, json, sarif, gitlab, csv'],
  [['scan', '--fail-on', 'bad'], 'Allowed choices are critical'],
  [['scan', 'missing\u001b[2J'], String.raw`missing\u001b[2J does not exist`],
  [['scan', 'app.py'], 'is not a folder'],
  [['scan', '--output', 'missing/out.json'], 'Cannot write to missing/out.json'],
  [['scan', '--output', '.'], 'Cannot write to .'],
  [['scan', '--since', 'main'], 'is not in a git repository'],
  [['fix'], 'Use --write'],
  [['fix', '--limit', '0'], 'whole number'],
  [['fix', '--write', '--dry-run'], 'cannot be used with'],
  [['gate'], '--base'],
  [['gate', '--base', 'main', '--require', 'luck'], 'There is no check "luck"'],
])('caulk %j is refused in one line', async (args, cause) => {
  const { status, stdout, stderr } = await caulk(makeFolder({ 'app.py': '' }).root, args);
  expect({ status, stdout }).toEqual({ status: 2, stdout: '' });
  expect(stderr).toMatch(/^caulk: .*\n$/);
  expect(stderr).toContain(cause);
});

test('a store that cannot be opened is a failure, not a result', async () => {
  const folder = makeFolder({ file: '' });
  const { status, stderr } = await caulk(folder.root, ['triage', '--no-cache'], {
    CAULK_HOME: folder.path('file/home'),
  });
  expect(status).toBe(3);
  expect(stderr).toMatch(/^caulk: Cannot open the store .*CAULK_HOME.*\n$/);
});

test('a reader that leaves early does not change the exit status', async () => {
  const child = startCaulk(makeFolder({ 'app.py': flawedModule('users') }).root, ['scan', '--fail-on', 'low']);
  child.stdout.destroy();
  const [stderr, [status]] = await Promise.all([child.stderr.toArray(), once(child, 'close')]);
  expect({ status, stderr }).toEqual({ status: 1, stderr: [] });
});

test('Ctrl-C ends a run before it makes a branch', async () => {
  const repository = makeRepository({ 'app.py': flawedModule('users') });
  // A git that interrupts its caller puts the signal at a known point of the run.
  const tools = makeFolder({
    git: '#!/bin/sh\n[ -e "$0.done" ] || { : >"$0.done"; kill -INT $PPID; }\nPATH=${PATH#*:} exec git "$@"\n',
  });
  chmodSync(tools.path('git'), 0o755);
  const run = await caulk(repository.root, ['fix'], { PATH: `${tools.root}:${process.env.PATH}` });

  expect(run).toEqual({ status: 130, stdout: '', stderr: 'caulk: stopped.\n' });
  expect(repository.git('branch')).toBe('* main');
});
