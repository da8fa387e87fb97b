import { readFileSync, utimesSync } from 'node:fs';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { folderAt, makeFolder, makeRepository, plantPrograms } from '../../test/repository.ts';
import { normaliseRemote } from './remote.ts';
import { openRepository, requireRepository, uncommittedFiles } from './repository.ts';

afterEach(() => vi.unstubAllEnvs());

describe('openRepository', () => {
  test('describes a checkout from a sub-folder', async () => {
    const made = makeRepository({ 'api/app.py': '' });
    made.git('remote', 'add', 'origin', 'https://user:token@Example.invalid/Team/shop.git');
    expect(await openRepository(made.path('api'))).toEqual({
      root: made.root,
      folder: made.path('api'),
      prefix: 'api/',
      commonDir: made.path('.git'),
      head: made.git('rev-parse', 'HEAD'),
      branch: 'main',
      defaultBranch: 'main',
      remote: 'example.invalid/team/shop',
    });
  });

  test('gives a detached linked worktree the shared git directory and no branch', async () => {
    const made = makeRepository({ 'a.py': '' });
    const linked = makeFolder().path('linked');
    made.git('worktree', 'add', '--detach', linked);
    expect(await openRepository(linked)).toMatchObject({ commonDir: made.path('.git'), branch: undefined });
  });

  test('takes the default branch of a clone from its remote', async () => {
    const origin = makeRepository({ 'a.py': '' });
    origin.git('switch', '-c', 'release/next');
    const clone = makeFolder();
    clone.git('clone', origin.root, '.');
    expect(await openRepository(clone.root)).toMatchObject({ defaultBranch: 'release/next', remote: undefined });
  });

  test('has no HEAD before the first commit', async () => {
    expect(await openRepository(makeRepository().root)).toMatchObject({ head: undefined, branch: 'main' });
  });

  test('finds nothing outside git or without git, and can say which', async () => {
    const plain = makeFolder();
    const made = makeRepository({});
    expect(await openRepository(plain.root)).toBeUndefined();
    await expect(requireRepository(plain.root, 'Next.')).rejects.toThrow('is not in a git repository. Next.');
    await expect(requireRepository(plain.path('gone'), 'Next.')).rejects.toThrow('does not exist. Give the path');
    vi.stubEnv('PATH', plain.root);
    expect(await openRepository(made.root)).toBeUndefined();
    await expect(requireRepository(made.root, 'Next.')).rejects.toThrow('git could not be run');
  });

  test('is not misled by the variables of an enclosing hook', async () => {
    const made = makeRepository({ 'a.py': '' });
    const other = makeRepository({ 'b.py': '' });
    vi.stubEnv('GIT_DIR', other.path('.git'));
    vi.stubEnv('GIT_INDEX_FILE', other.path('.git/index'));
    const repository = await openRepository(made.root);
    expect(repository.head).toBe(made.git('rev-parse', 'HEAD'));
    expect(await uncommittedFiles(repository)).toEqual([]);
  });
});

describe('uncommittedFiles', () => {
  test('lists staged, changed and new files of the folder alone', async () => {
    const made = makeRepository({ 'api/a.py': '1', 'api/b é.py': '1', 'api/c.py': '1', 'web/d.js': '1' });
    made.write({ 'api/a.py': '22', 'api/b é.py': '22', 'api/new.py': '', 'web/d.js': '22' });
    made.git('add', 'api/a.py');
    expect(await uncommittedFiles(await openRepository(made.path('api')))).toEqual(['a.py', 'b é.py', 'new.py']);
  });

  test('starts none of the planted programs and leaves the index alone', async () => {
    const made = makeRepository({ 'a.py': '1', 'b.js': '1', 'same.py': '1' });
    made.write({ 'a.py': '2', 'b.js': '2' });
    utimesSync(made.path('same.py'), 1, 1);
    const ran = plantPrograms(made);
    const index = readFileSync(made.path('.git/index'));

    expect(await uncommittedFiles(await openRepository(made.root))).toEqual(['a.py', 'b.js']);
    expect(ran()).toEqual([]);
    expect(readFileSync(made.path('.git/index'))).toEqual(index);

    expect(() => made.git('status')).toThrow();
    expect(ran()).toEqual(expect.arrayContaining(['core.fsmonitor', 'filter.planted.clean']));
  });

  test('starts no program of a submodule', async () => {
    const made = makeRepository({ 'a.py': '1' });
    made.git('clone', makeRepository({ 'b.py': '1' }).root, 'sub');
    made.commit();
    made.write({ 'sub/b.py': '2' });
    const ran = plantPrograms(folderAt(made.path('sub')));
    expect(await uncommittedFiles(await openRepository(made.root))).toEqual([]);
    expect(ran()).toEqual([]);
  });

  test('does not go ahead when the filters cannot be listed', async () => {
    const made = makeRepository({ 'a.py': '1' });
    const repository = await openRepository(made.root);
    made.write({ '.git/config': '[broken' });
    await expect(uncommittedFiles(repository)).rejects.toThrow('git config failed');
  });

  test('refuses a filter that it cannot switch off', async () => {
    const made = makeRepository({ 'a.py': '1' });
    made.git('config', 'filter.a=b.clean', 'false');
    await expect(uncommittedFiles(await openRepository(made.root))).rejects.toThrow('cannot be switched off');
  });
});

test.each([
  'git@example.invalid:team/shop.git',
  'example.invalid:/team/shop',
  'ssh://git@example.invalid:2222/team/shop.git/',
  'https://user:p%40ss@EXAMPLE.invalid/Team/Shop?token=1',
])('%s has the one name', (url) => {
  expect(normaliseRemote(url)).toBe('example.invalid/team/shop');
});

test.each(['/srv/shop.git', '../shop', 'file:///srv/shop', String.raw`C:\work\shop`])('%s is local', (url) => {
  expect(normaliseRemote(url)).toBeUndefined();
});
