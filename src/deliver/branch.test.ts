import { chmodSync, readdirSync, symlinkSync } from 'node:fs';
import { devNull } from 'node:os';
import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest';
import { folderAt, makeFolder, makeRepository, plantPrograms } from '../../test/repository.ts';
import { openRepository } from '../git/repository.ts';
import { prepareBranch, publishBranch } from './branch.ts';

const NOTES = [
  { finding: { id: 'f', title: 'SQL injection', path: 'app.py', line: 1, cwes: [89] }, summary: 'Bind x' },
];

beforeEach(() => {
  vi.stubEnv('GIT_CONFIG_GLOBAL', devNull);
  vi.stubEnv('GIT_CONFIG_NOSYSTEM', '1');
  for (const name of ['AUTHOR_NAME', 'AUTHOR_EMAIL', 'COMMITTER_NAME', 'COMMITTER_EMAIL'])
    vi.stubEnv(`GIT_${name}`, undefined);
});
afterEach(() => vi.unstubAllEnvs());

async function prepare(dir, { notes = NOTES, signal } = {}) {
  const repository = await openRepository(dir);
  const files = new Map([['app.py', Buffer.from('fixed\r\n')]]);
  const pending = await prepareBranch(repository, { base: repository.head, files, notes }, signal);
  return { ...pending, publish: () => publishBranch(repository, pending) };
}

async function deliver(dir, options) {
  const pending = await prepare(dir, options);
  expect(await pending.publish()).toBeUndefined();
  return pending;
}

const makeApp = () => makeRepository({ 'app.py': 'flawed\r\n', 'other.py': '1' });
const changesOn = (made, branch) => made.git('diff-tree', '-r', '--name-status', 'HEAD', branch);

test('adds one branch, and touches nothing else or starts any planted program', async () => {
  const made = makeApp();
  chmodSync(made.path('app.py'), 0o755);
  symlinkSync('app.py', made.path('link'));
  made.commit();
  made.write({ 'other.py': 'stashed' });
  made.git('stash');
  made.write({ 'other.py': 'staged' });
  made.git('add', 'other.py');
  made.write({ 'app.py': 'being edited' });
  for (const key of ['core.splitIndex', 'core.autocrlf']) made.git('config', key, 'true');
  const ran = plantPrograms(made);
  const state = () => [
    ['app.py', 'other.py', '.git/index', '.git/HEAD', '.git/config', '.git/refs/stash', '.git/refs/heads/main'].map(
      made.read,
    ),
    ['.', '.git', '.git/hooks'].map((folder) => readdirSync(made.path(folder))),
  ];
  const before = state();

  const { branch } = await deliver(made.root);
  expect(ran()).toEqual([]);
  expect(state()).toEqual(before);
  expect(branch).toMatch(/^caulk\/fix-[0-9a-f]{8}$/);
  expect(changesOn(made, branch)).toBe('M\tapp.py');
  expect(made.git('ls-tree', '--format=%(objectmode) %(objectsize)', branch, 'app.py')).toBe('100755 7');
  expect(made.git('rev-parse', `${branch}^`)).toBe(made.git('rev-parse', 'main'));
});

test('no ref moves before the commit is published', async () => {
  const made = makeApp();
  await prepare(made.root);
  expect(made.git('for-each-ref', '--format=%(refname)')).toBe('refs/heads/main');
});

test('temporary files go after success, failure and abort', async () => {
  const made = makeApp();
  const scratch = makeFolder();
  vi.stubEnv('TMPDIR', scratch.root);
  await deliver(made.root);
  await expect(prepare(made.root, { signal: AbortSignal.abort() })).rejects.toThrow('aborted');
  const repository = await openRepository(made.root);
  const change = { base: repository.head, files: new Map([['app.py', undefined]]), notes: NOTES };
  await expect(prepareBranch(repository, change)).rejects.toThrow('Buffer');
  expect(readdirSync(scratch.root)).toEqual([]);
});

test('the author is the user, or Caulk where git knows no one', async () => {
  const [known, unknown] = [makeApp(), makeApp()];
  known.git('config', 'user.name', 'Known');
  known.git('config', 'user.email', 'known@example.invalid');
  const authorIn = async (made) => made.git('log', '-1', '--format=%an %ce', (await deliver(made.root)).branch);
  expect(await authorIn(known)).toBe('Known known@example.invalid');
  expect(await authorIn(unknown)).toBe('Caulk caulk@localhost');
});

describe('running again', () => {
  test('reuses the branch and its commit', async () => {
    const made = makeApp();
    const { branch, commit } = await deliver(made.root);
    vi.stubEnv('GIT_COMMITTER_DATE', '2040-01-01T00:00:00Z');
    expect(await deliver(made.root)).toMatchObject({ branch, commit, current: commit });
  });

  test('after HEAD has moved on brings the branch along', async () => {
    const made = makeApp();
    const { branch } = await deliver(made.root);
    const head = made.commit({ 'other.py': '2' });
    expect((await deliver(made.root)).branch).toBe(branch);
    expect(made.git('rev-parse', `${branch}^`)).toBe(head);
  });

  test('with other findings makes another branch', async () => {
    const made = makeApp();
    const { branch } = await deliver(made.root);
    const notes = [{ ...NOTES[0], finding: { ...NOTES[0].finding, id: 'g' } }];
    expect((await deliver(made.root, { notes })).branch).not.toBe(branch);
  });

  test.each([
    ['has a commit on top', (side) => side.commit({ 'mine.py': '' }), true],
    ['was amended', (side) => side.git('commit', '--amend', '--no-edit', '--all'), true],
    ['was reworded', (side) => side.git('commit', '--amend', '-m', 'Mine'), true],
    ['is checked out elsewhere', () => {}, false],
    [
      'is being rebased',
      (side) => side.git('-c', 'sequence.editor=echo break >', 'rebase', '--autostash', '-i', 'HEAD^'),
      false,
    ],
  ])('leaves alone a branch that %s', async (_, work, leave) => {
    const made = makeApp();
    const { branch } = await deliver(made.root);
    const side = folderAt(makeFolder().path('side'));
    made.git('worktree', 'add', side.root, branch);
    side.write({ 'other.py': 'mine' });
    work(side);
    if (leave) made.git('worktree', 'remove', '--force', side.root);
    const tip = made.git('rev-parse', branch);
    made.commit({ 'new.py': '' });

    const second = await deliver(made.root);
    expect(second.branch).toBe(`${branch}-2`);
    expect(made.git('rev-parse', branch)).toBe(tip);
    expect(await deliver(made.root)).toMatchObject({ branch: second.branch, commit: second.commit });
  });

  test('from another line of history leaves the first branch alone', async () => {
    const made = makeApp();
    made.git('switch', '--detach');
    made.commit({ 'reachable-only-from-here.py': '' });
    const { branch } = await deliver(made.root);
    made.git('switch', 'main');
    expect((await deliver(made.root)).branch).toBe(`${branch}-2`);
  });

  test('at the same time lets one run win', async () => {
    const made = makeApp();
    const first = await prepare(made.root);
    vi.stubEnv('GIT_COMMITTER_DATE', '2040-01-01T00:00:00Z');
    const second = await prepare(made.root);
    expect(await first.publish()).toBeUndefined();
    expect(await second.publish()).toContain('already exists');
    expect(made.git('rev-parse', first.branch)).toBe(first.commit);
  });
});

describe('a name that is taken', () => {
  test.each([
    ['by a branch called caulk', (made) => made.git('branch', 'caulk')],
    ['by a branch under it', (made, name) => made.git('branch', `${name}/mine`)],
    ["by a person's branch", (made, name) => made.git('branch', name)],
    ['by an alias of main', (made, name) => made.git('symbolic-ref', `refs/heads/${name}`, 'refs/heads/main')],
    [
      'by the default branch',
      (made, name) => made.git('symbolic-ref', 'refs/remotes/origin/HEAD', `refs/remotes/origin/${name}`),
    ],
  ])('%s is avoided', async (_, take) => {
    const made = makeApp();
    const { branch: name } = await prepare(made.root);
    take(made, name);
    const refs = made.git('for-each-ref').split('\n');
    const { branch } = await deliver(made.root);
    expect(branch).not.toBe(name);
    expect(made.git('for-each-ref').split('\n')).toEqual(expect.arrayContaining(refs));
  });
});

describe('works in', () => {
  test('a sub-folder of a linked worktree with a detached HEAD', async () => {
    const made = makeRepository({ 'app.py': 'top', 'my api/app.py': 'flawed' });
    const linked = makeFolder().path('linked');
    made.git('worktree', 'add', '--detach', linked);
    expect(changesOn(made, (await deliver(`${linked}/my api`)).branch)).toBe('M\tmy api/app.py');
  });

  test.each([['--depth=1'], ['--filter=blob:none', '--sparse']])('a clone made with %s', async (...options) => {
    const origin = makeApp();
    origin.commit({ 'far/away.py': 'far' });
    origin.git('config', 'uploadpack.allowFilter', 'true');
    const clone = makeFolder();
    clone.git('clone', ...options, `file://${origin.root}`, '.');
    expect(changesOn(clone, (await deliver(clone.root)).branch)).toBe('M\tapp.py');
  });

  test('a repository with SHA-256 ids and a submodule', async () => {
    const made = makeFolder();
    made.git('init', '--object-format=sha256');
    made.commit({ 'app.py': 'flawed' });
    made.git('update-index', '--add', '--cacheinfo', `160000,${'1'.repeat(64)},sub`);
    made.git('commit', '-m', 'Add a submodule');
    expect(changesOn(made, (await deliver(made.root)).branch)).toBe('M\tapp.py');
  });
});
