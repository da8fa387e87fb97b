import { expect, test } from 'vitest';
import { makeFolder, makeRepository } from '../../test/repository.ts';
import { openRepository } from '../git/repository.ts';
import { identifyProject } from './project.ts';

const projectAt = async (dir) => identifyProject(dir, await openRepository(dir));

test('clones of one remote are one project, and no credential is kept', async () => {
  const [first, second] = [makeRepository({}), makeRepository({})];
  first.git('remote', 'add', 'origin', 'git@example.invalid:Team/Shop.git');
  second.git('remote', 'add', 'origin', 'https://me:secret@example.invalid/team/shop');
  expect(await projectAt(second.root)).toEqual(await projectAt(first.root));
  expect((await projectAt(second.root)).name).toBe('example.invalid/team/shop');
});

test('worktrees are one project, and a sub-folder is another', async () => {
  const repository = makeRepository({ 'api/app.py': '' });
  const linked = makeFolder().path('linked');
  repository.git('worktree', 'add', linked);
  expect(await projectAt(linked)).toEqual(await projectAt(repository.root));
  expect(await projectAt(`${linked}/api`)).toEqual(await projectAt(repository.path('api')));
  expect((await projectAt(repository.path('api'))).id).not.toBe((await projectAt(repository.root)).id);
});

test('a folder stays the same project when it becomes a repository', async () => {
  const folder = makeFolder();
  const before = await projectAt(folder.root);
  folder.git('init');
  expect(await projectAt(folder.root)).toEqual(before);
});
