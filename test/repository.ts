import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { devNull, tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { onTestFinished } from 'vitest';

export type Files = Record<string, string | Buffer>;

const GIT_ENVIRONMENT = {
  GIT_CONFIG_GLOBAL: devNull,
  GIT_CONFIG_NOSYSTEM: '1',
  GIT_AUTHOR_NAME: 'Test',
  GIT_AUTHOR_EMAIL: 'test@example.invalid',
  GIT_COMMITTER_NAME: 'Test',
  GIT_COMMITTER_EMAIL: 'test@example.invalid',
};

/** A real folder that is removed when the test ends. */
export function makeFolder(files: Files = {}) {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'caulk-test-')));
  onTestFinished(() => rmSync(root, { recursive: true, force: true }));
  const folder = folderAt(root);
  folder.write(files);
  return folder;
}

/** A real repository on `main`, with `files` as its first commit. Without them it has no commit. */
export function makeRepository(files?: Files) {
  const repository = makeFolder();
  repository.git('init', '--quiet', '--initial-branch=main');
  if (files) repository.commit(files, 'Start');
  return repository;
}

export type TestFolder = ReturnType<typeof folderAt>;

export function folderAt(root: string) {
  const path = (name: string) => join(root, name);

  function git(...args: string[]) {
    const env = { PATH: process.env.PATH, ...GIT_ENVIRONMENT };
    return execFileSync('git', args, { cwd: root, env, encoding: 'utf8', stdio: 'pipe' }).trimEnd();
  }

  function write(files: Files) {
    for (const [name, content] of Object.entries(files)) {
      mkdirSync(dirname(path(name)), { recursive: true });
      writeFileSync(path(name), content);
    }
  }

  /** Commits everything, and gives the commit's id. */
  function commit(files: Files = {}, message = 'Change') {
    write(files);
    git('add', '--all');
    git('commit', '--quiet', '--allow-empty', '--message', message);
    return git('rev-parse', 'HEAD');
  }

  return { root, path, git, write, commit, read: (name: string) => readFileSync(path(name)) };
}

const HOOKS = [
  'pre-commit',
  'commit-msg',
  'post-commit',
  'post-checkout',
  'post-index-change',
  'reference-transaction',
];

/** Sets up every program that a repository can ask git to start. The result names those that ran. */
export function plantPrograms(repository: TestFolder): () => string[] {
  const outside = makeFolder();
  const log = outside.path('ran');
  const plant = (file: string, name: string) => {
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, `#!/bin/sh\necho ${name} >> '${log}'\nexit 1\n`, { mode: 0o755 });
    return file;
  };

  for (const hook of HOOKS) plant(repository.path(`.git/hooks/${hook}`), hook);
  for (const key of [
    'filter.planted.clean',
    'filter.planted.smudge',
    'filter.long.running.process',
    'diff.planted.textconv',
    'diff.external',
    'merge.planted.driver',
    'core.fsmonitor',
    'core.pager',
    'core.sshCommand',
    'gpg.program',
  ]) {
    repository.git('config', key, plant(outside.path(key), key));
  }
  for (const key of ['commit.gpgSign', 'log.showSignature', 'merge.renormalize', 'filter.planted.required']) {
    repository.git('config', key, 'true');
  }
  repository.write({
    '.git/info/attributes': '* filter=planted diff=planted merge=planted\n*.js filter=long.running\n',
  });
  return () => (existsSync(log) ? readFileSync(log, 'utf8').trim().split('\n') : []);
}
