import { execFileSync } from 'node:child_process';
import { rmSync, symlinkSync } from 'node:fs';
import fc from 'fast-check';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { makeFolder, makeRepository, plantPrograms } from '../../test/repository.ts';
import { folderSnapshot } from './folder-snapshot.ts';
import { walkFolder } from './folder-walk.ts';

afterEach(() => vi.unstubAllEnvs());

const pathsIn = async (dir) => (await folderSnapshot(dir)).files.map(({ path }) => path);

describe.each([
  ['outside git', () => makeFolder()],
  ['inside git', () => makeRepository()],
])('%s', (_, make) => {
  test('follows nested ignore files and skips node_modules', async () => {
    const made = make();
    made.write({
      '.gitignore': '\uFEFF*.log\r\nbuild/\r\n',
      'a.log': '',
      'build/a.js': '',
      'node_modules/x/a.js': '',
      'src/.gitignore': '!keep.log\n!build/\n/local.py\n',
      'src/build/b.js': '',
      'src/keep.log': '',
      'src/local.py': '',
      'src/deep/local.py': '',
    });
    expect(await pathsIn(made.root)).toEqual([
      '.gitignore',
      'src/.gitignore',
      'src/build/b.js',
      'src/deep/local.py',
      'src/keep.log',
    ]);
  });

  test('neither lists nor reads links, pipes or what lies outside', async () => {
    const outside = makeFolder({ 'secret.py': 'secret' });
    const made = make();
    made.write({ 'a.py': 'abc' });
    symlinkSync(outside.path('secret.py'), made.path('link.py'));
    symlinkSync(outside.root, made.path('linked'));
    execFileSync('mkfifo', [made.path('pipe.py')]);
    const snapshot = await folderSnapshot(made.root);
    expect(snapshot.files).toEqual([{ path: 'a.py', size: 3 }]);
    const read = await snapshot.read(['a.py', 'link.py', 'linked/secret.py', 'pipe.py', '../x']);
    expect([...read]).toEqual([['a.py', Buffer.from('abc')]]);
  });

  test('reads a repository that lies inside', async () => {
    const made = make();
    made.git('clone', makeRepository({ 'a.py': '' }).root, 'inner');
    expect(await pathsIn(made.root)).toEqual(['inner/a.py']);
  });
});

test('keeps a tracked file that a rule names, and drops a deleted one', async () => {
  const made = makeRepository({ 'settings.py': '', 'gone.py': '' });
  made.write({ '.git/info/exclude': '*.py\n', 'other.py': '' });
  rmSync(made.path('gone.py'));
  const ran = plantPrograms(made);
  expect(await pathsIn(made.root)).toEqual(['settings.py']);
  expect(ran()).toEqual([]);
});

test('does not follow a link that took the place of a tracked folder', async () => {
  const made = makeRepository({ 'lib/a.py': '' });
  const before = await folderSnapshot(made.root);
  rmSync(made.path('lib'), { recursive: true });
  symlinkSync(makeFolder({ 'a.py': 'secret' }).root, made.path('lib'));
  expect(await pathsIn(made.root)).toEqual([]);
  expect((await before.read(['lib/a.py'])).size).toBe(0);
});

test.each(['*', 'work', 'work/', 'work/*', 'work/**', 'work/app/*'])('reads a target hidden by %s', async (rule) => {
  const made = makeRepository({ '.gitignore': rule });
  made.write({ 'work/app/a.py': '', 'work/app/.gitignore': 'b.py', 'work/app/b.py': '' });
  expect(await pathsIn(made.path('work/app'))).toEqual(['.gitignore', 'a.py']);
});

test('follows the rules above a sub-folder', async () => {
  const made = makeRepository({ '.gitignore': 'dist', 'app/a.py': '', 'app/dist/b.py': '' });
  expect(await pathsIn(made.path('app'))).toEqual(['a.py']);
});

test('works where git is not installed', async () => {
  const made = makeRepository({ '.gitignore': 'b.py', 'a.py': '', 'b.py': '' });
  vi.stubEnv('PATH', made.root);
  expect(await pathsIn(made.root)).toEqual(['.gitignore', 'a.py']);
});

test('names a target that is missing or is a file', async () => {
  const made = makeFolder({ 'a.py': '' });
  await expect(folderSnapshot(made.path('b'))).rejects.toThrow('does not exist');
  await expect(folderSnapshot(made.path('a.py'))).rejects.toThrow('is not a folder');
});

test('the walk agrees with git on any rules', () => {
  const made = makeRepository();
  made.write(Object.fromEntries(['x.py', 'a/x.py', 'a/y.js', 'a/b/x.py', 'a/b/a/y.js', 'b/y.js'].map((p) => [p, ''])));
  const pattern = fc.constantFrom('*.py', 'x.py', '/x.py', 'a', 'b/', '/b', 'b/*', '**/y.js', 'a/**', '*');
  const rules = fc
    .array(fc.tuple(fc.constantFrom('', '!'), pattern), { maxLength: 3 })
    .map((lines) => lines.map((line) => line.join('')).join('\n'));
  fc.assert(
    fc.property(rules, rules, (outer, inner) => {
      made.write({ '.gitignore': outer, 'a/.gitignore': inner });
      const expected = made.git('ls-files', '--others', '--exclude-standard').split('\n').filter(Boolean);
      expect(walkFolder(made.root, '', {}).sort()).toEqual(expected);
    }),
    { seed: 1, numRuns: 100 },
  );
});
