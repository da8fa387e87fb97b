import { symlinkSync } from 'node:fs';
import { expect, test } from 'vitest';
import { makeFolder, makeRepository, plantPrograms } from '../../test/repository.ts';
import { openRepository } from './repository.ts';
import { treeSnapshot } from './tree-snapshot.ts';

async function headOf(dir) {
  const repository = await openRepository(dir);
  return treeSnapshot(repository, repository.head);
}

test('gives the stored bytes of regular files, and starts no planted program', async () => {
  const binary = Buffer.from([0xff, 10, 0, 13, 10]);
  const made = makeRepository({ 'a\n"é".py': binary, 'empty.js': '', 'node_modules/x.js': '', 'z.py': 'z' });
  symlinkSync('z.py', made.path('link.py'));
  made.git('clone', makeRepository({ 'b.py': '' }).root, 'sub');
  made.commit();
  made.write({ 'z.py': 'not committed' });
  const ran = plantPrograms(made);

  const snapshot = await headOf(made.root);
  expect(snapshot.files).toEqual([
    { path: 'a\n"é".py', size: 5 },
    { path: 'empty.js', size: 0 },
    { path: 'z.py', size: 1 },
  ]);
  expect([...(await snapshot.read(['z.py', 'link.py', 'empty.js', 'a\n"é".py']))]).toEqual([
    ['z.py', Buffer.from('z')],
    ['empty.js', Buffer.alloc(0)],
    ['a\n"é".py', binary],
  ]);
  expect(ran()).toEqual([]);
});

test('has paths relative to a sub-folder, and none for one that is not committed', async () => {
  const made = makeRepository({ '[api]/lib/a.py': 'a', 'b.py': 'b' });
  made.write({ 'new/c.py': '' });
  expect((await headOf(made.path('[api]'))).files).toEqual([{ path: 'lib/a.py', size: 1 }]);
  expect((await headOf(made.path('new'))).files).toEqual([]);
});

test('does not see through a replacement', async () => {
  const made = makeRepository({ 'a.py': 'real', 'b.py': 'decoy' });
  made.git('replace', made.git('rev-parse', 'HEAD:a.py'), made.git('rev-parse', 'HEAD:b.py'));
  expect(String((await (await headOf(made.root)).read(['a.py'])).get('a.py'))).toBe('real');
});

test('fetches nothing into a partial clone', async () => {
  const origin = makeRepository({ 'a.py': 'a', 'far/b.py': 'b' });
  origin.git('config', 'uploadpack.allowFilter', 'true');
  const clone = makeFolder();
  clone.git('clone', '--filter=blob:none', '--sparse', `file://${origin.root}`, '.');
  const objects = clone.git('count-objects', '-v');

  const snapshot = await headOf(clone.root);
  expect(snapshot.files.map(({ path }) => path)).toEqual(['a.py', 'far/b.py']);
  expect([...(await snapshot.read(['far/b.py', 'a.py'])).keys()]).toEqual(['a.py']);
  expect(clone.git('count-objects', '-v')).toBe(objects);
});
