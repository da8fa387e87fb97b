import { expect, test } from 'vitest';
import { makeFolder, makeRepository, plantPrograms } from '../../test/repository.ts';
import { mergeBase, requireCommit, tryMerge } from './history.ts';
import { openRepository } from './repository.ts';

const lines = (first, last) => `${first}\n2\n3\n4\n${last}\n`;

function diverge(ours, theirs) {
  const made = makeRepository({ 'lib/a.py': lines(1, 5), 'other/b.py': '' });
  const start = made.git('rev-parse', 'HEAD');
  const base = made.commit({ 'lib/a.py': ours });
  made.git('switch', '-c', 'change', start);
  return { made, start, base, head: made.commit({ 'lib/a.py': theirs }) };
}

test.each([
  [lines(1, 'five'), []],
  [lines('uno', 5), ['lib/a.py']],
])('a trial merge starts no planted program and stores nothing (%#)', async (theirs, conflicts) => {
  const { made, start, base, head } = diverge(lines('one', 5), theirs);
  const objects = made.git('count-objects');
  const ran = plantPrograms(made);
  const repository = await openRepository(made.path('other'));

  expect(await mergeBase(repository, base, head)).toBe(start);
  expect(await tryMerge(repository, base, head)).toEqual({ ran: true, conflicts });
  expect(ran()).toEqual([]);
  expect(made.git('count-objects')).toBe(objects);

  expect(() => made.git('merge-tree', '--write-tree', base, head)).toThrow();
  expect(ran()).not.toEqual([]);
});

test('a shallow clone without the merge base says how to get it', async () => {
  const { made, base, head } = diverge('a', 'b');
  const clone = makeFolder();
  clone.git('clone', '--depth=1', '--no-single-branch', `file://${made.root}`, '.');
  await expect(mergeBase(await openRepository(clone.root), base, head)).rejects.toThrow('--unshallow');
});

test.each(['nowhere', '--all', 'HEAD:a.py', 'HEAD..HEAD', '^HEAD', ''])('"%s" is not a commit', async (ref) => {
  const repository = await openRepository(makeRepository({ 'a.py': '' }).root);
  await expect(requireCommit(repository, ref)).rejects.toThrow('is not a commit');
});
