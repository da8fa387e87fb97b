import { readdirSync } from 'node:fs';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { flaskApp, flawedQuery } from '../../test/flask-app.ts';
import { makeFolder, makeRepository, plantPrograms } from '../../test/repository.ts';
import { UserError } from '../model/user-error.ts';
import { runFix } from './fix-run.ts';

const APP = flaskApp({ users: flawedQuery(), teams: flawedQuery('teams') });

afterEach(() => vi.unstubAllEnvs());

const outcomes = ({ results }) => results.map(({ outcome }) => outcome);
const branchesOf = (made) => made.git('branch', '--format=%(refname:short)').split('\n');

describe('a branch', () => {
  const fix = (dir, options) => runFix({ dir, mode: 'branch', ...options });

  test('holds the gated fixes of HEAD, and the checkout stays as it was', async () => {
    const made = makeRepository({ 'api/app.py': APP });
    made.write({ 'api/app.py': 'being edited' });
    const ran = plantPrograms(made);
    const index = made.read('.git/index');

    const result = await fix(made.path('api'));
    expect(ran()).toEqual([]);
    expect(made.read('.git/index')).toEqual(index);
    expect(String(made.read('api/app.py'))).toBe('being edited');
    expect(outcomes(result)).toEqual(['fixed', 'fixed']);
    expect(result).toMatchObject({
      base: made.git('rev-parse', 'main'),
      commit: made.git('rev-parse', result.branch),
      gate: { grade: 'B', commit: result.commit },
      diffs: [{ path: 'app.py' }],
      uncommitted: ['app.py'],
      reused: false,
    });
    expect(made.git('cat-file', 'blob', `${result.branch}:api/app.py`)).toContain('FROM teams WHERE name = ?');
  });

  test('is shared by runs at once and by later ones', async () => {
    const made = makeRepository({ 'app.py': APP });
    const [first, second] = await Promise.all([fix(made.root), fix(made.root)]);
    expect(second.commit).toBe(first.commit);
    expect(await fix(made.root)).toMatchObject({ branch: first.branch, commit: first.commit, reused: true });
    expect(branchesOf(made)).toEqual([first.branch, 'main']);
  });

  test("from Caulk's own branch takes the rest, and then there is none", async () => {
    const made = makeRepository({ 'app.py': APP });
    const first = await fix(made.root, { limit: 1 });
    expect(outcomes(first)).toEqual(['fixed', 'deferred']);
    made.git('switch', first.branch);
    const second = await fix(made.root);
    expect(second.base).toBe(first.commit);
    expect(made.git('rev-parse', first.branch)).toBe(first.commit);
    made.git('switch', second.branch);
    const last = await fix(made.root);
    expect([last.results, last.branch, last.gate]).toEqual([[], undefined, undefined]);
  });

  test('cannot be made without a commit, and the message names the other modes', async () => {
    const [plain, unborn, untracked] = [makeFolder(), makeRepository(), makeRepository({ 'other.py': '' })];
    for (const made of [plain, unborn, untracked]) {
      made.write({ 'new/app.py': APP });
      const error = await fix(made.path('new')).catch((thrown) => thrown);
      expect(error).toBeInstanceOf(UserError);
      expect(error.message).toMatch(/--write.*--dry-run/);
    }
  });
});

test('a dry run reads the folder and changes nothing', async () => {
  const made = makeRepository({ 'app.py': '' });
  made.write({ 'app.py': APP });
  const objects = made.git('count-objects');
  const result = await runFix({ dir: made.root, mode: 'dry-run' });
  expect(outcomes(result)).toEqual(['fixed', 'fixed']);
  expect(result.diffs).toMatchObject([{ path: 'app.py', added: 2, removed: 2 }]);
  expect([String(made.read('app.py')), made.git('count-objects'), branchesOf(made)]).toEqual([APP, objects, ['main']]);
});

test('--write keeps the bytes of a Latin-1 file with CRLF, and can be undone', async () => {
  const original = Buffer.from(`# coding: latin-1\n# caf\xe9\n${APP}`.replaceAll('\n', '\r\n'), 'latin1');
  const made = makeFolder({ 'app.py': original });
  const result = await runFix({ dir: made.root, mode: 'write' });
  expect(outcomes(result)).toEqual(['fixed', 'fixed']);
  expect(made.read('app.py').toString('latin1')).toMatch(/^# caf\xe9\r$.*name = \?/ms);
  expect(readdirSync(made.root)).toEqual(['app.py']);
  expect(result.undoPatch).toContain(process.env.CAULK_HOME);
  made.git('apply', result.undoPatch);
  expect(made.read('app.py')).toEqual(original);
});

describe.each(['branch', 'write'])('a cancelled %s run', (mode) => {
  test.each(['fix', 'gate', 'deliver'])('leaves nothing when stopped at %s', async (phase) => {
    const made = makeRepository({ 'app.py': APP });
    const scratch = makeFolder();
    vi.stubEnv('TMPDIR', scratch.root);
    const controller = new AbortController();
    const onProgress = (event) => event.phase === phase && controller.abort();
    await expect(runFix({ dir: made.root, mode, signal: controller.signal, onProgress })).rejects.toThrow('abort');
    expect([made.git('status', '--porcelain'), branchesOf(made), readdirSync(scratch.root)]).toEqual([
      '',
      ['main'],
      [],
    ]);
  });
});
