import { chmodSync, chownSync, linkSync, readdirSync, renameSync, statSync, symlinkSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { folderAt, makeFolder, makeRepository } from '../../test/repository.ts';
import { diffOf } from './diffs.ts';
import { writeInPlace } from './write.ts';

const rewrite = (path, before, after) => ({ path, before: Buffer.from(before), after: Buffer.from(after) });

function write(made, rewrites, prefix = '') {
  return writeInPlace({ folder: made.path(prefix), prefix, undoFolder: makeFolder().path('undo') }, rewrites);
}

test('keeps mode and owner, and leaves no other file behind', () => {
  const made = makeFolder({ 'run.py': 'old' });
  if (process.getuid() === 0) chownSync(made.path('run.py'), 1234, 5678);
  chmodSync(made.path('run.py'), 0o750);
  const { mode, uid, gid } = statSync(made.path('run.py'));

  const patch = write(made, [rewrite('run.py', 'old', 'new')]);
  expect(String(made.read('run.py'))).toBe('new');
  expect(statSync(made.path('run.py'))).toMatchObject({ mode, uid, gid });
  expect(readdirSync(made.root)).toEqual(['run.py']);
  expect(statSync(patch).mode & 0o777).toBe(0o600);
});

test('does not write through a hard link', () => {
  const outside = makeFolder({ 'a.py': 'old' });
  const made = makeFolder();
  linkSync(outside.path('a.py'), made.path('a.py'));
  write(made, [rewrite('a.py', 'old', 'new')]);
  expect(String(outside.read('a.py'))).toBe('old');
});

describe('writes nothing', () => {
  const REWRITES = [rewrite('a.py', 'old', 'new'), rewrite('lib/b.py', 'old', 'new')];
  const swapForLink = (name) => (made) => {
    const moved = makeFolder().path('moved');
    renameSync(made.path(name), moved);
    symlinkSync(moved, made.path(name));
  };

  test.each([
    ['was edited', (made) => made.write({ 'lib/b.py': 'old, edited' })],
    ['became a link', swapForLink('lib/b.py')],
    ['lies beyond a link', swapForLink('lib')],
  ])('when one file %s', (_, meddle) => {
    const made = makeFolder({ 'a.py': 'old', 'lib/b.py': 'old' });
    const undo = makeFolder();
    meddle(made);
    const target = { folder: made.root, prefix: '', undoFolder: undo.root };
    expect(() => writeInPlace(target, REWRITES)).toThrow('lib/b.py changed while Caulk was at work');
    expect(String(made.read('a.py'))).toBe('old');
    expect(String(made.read('lib/b.py'))).toMatch(/^old/);
    expect(readdirSync(undo.root)).toEqual([]);
  });

  test('when a file changes after others have been replaced', () => {
    const made = makeFolder({ 'a.py': 'old', 'lib/b.py': 'old' });
    // The second rewrite of a.py meets the result of the first.
    expect(() => write(made, [...REWRITES, REWRITES[0]])).toThrow('nothing was written');
    expect(['a.py', 'lib/b.py'].map((path) => String(made.read(path)))).toEqual(['old', 'old']);
    expect(readdirSync(made.root, { recursive: true })).toEqual(['a.py', 'lib', 'lib/b.py']);
  });
});

describe('git apply takes the undo patch', () => {
  const bytes = (text) => Buffer.from(text, 'latin1');
  const REWRITES = [
    rewrite('crlf.py', 'a\r\nold\r\nb\r\n', 'a\r\nnew\r\nb\r\n'),
    rewrite('bom.py', '\uFEFFold\n', '\uFEFFimport x\nnew\n'),
    rewrite('latin1.py', bytes('# \xe9\x85\nold \xff\n'), bytes('# \xe9\x85\nnew \xff\n')),
    rewrite('lib/no newline.py', 'a\nold', 'a\nnew'),
    rewrite('lib/é "q".py', 'old  \n', 'new\n'),
  ];

  test.each([
    ['outside git', makeFolder, '', ''],
    ['from the top of a checkout', makeRepository, 'my api/', ''],
    ['from its sub-folder', makeRepository, 'my api/', 'my api'],
  ])('%s', (_, make, prefix, from) => {
    const made = make(Object.fromEntries(REWRITES.map(({ path, before }) => [prefix + path, before])));
    const patch = write(made, REWRITES, prefix);
    expect(REWRITES.map(({ path }) => made.read(prefix + path))).toEqual(REWRITES.map(({ after }) => after));
    folderAt(made.path(from)).git('apply', patch);
    expect(REWRITES.map(({ path }) => made.read(prefix + path))).toEqual(REWRITES.map(({ before }) => before));
  });

  test('for any bytes', () => {
    const made = makeFolder();
    const content = fc
      .array(fc.constantFrom('a', '\n', '\r\n', '\r', ' ', '\xe9', '-- x', '\\'), { minLength: 1, size: 'medium' })
      .map((parts) => bytes(parts.join('')));
    fc.assert(
      fc.property(content, content, (before, after) => {
        fc.pre(!before.equals(after));
        made.write({ 'a.py': before });
        made.git('apply', write(made, [{ path: 'a.py', before, after }]));
        expect(made.read('a.py')).toEqual(before);
      }),
      { seed: 1, numRuns: 60 },
    );
  });
});

test('a diff has headers and counts its lines', () => {
  expect(diffOf(rewrite('a.py', 'x\nold\n', 'x\nnew\nmore\n'))).toEqual({
    path: 'a.py',
    diff: '--- a/a.py\n+++ b/a.py\n@@ -1,2 +1,3 @@\n x\n-old\n+new\n+more\n',
    added: 2,
    removed: 1,
  });
});
