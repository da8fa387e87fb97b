import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { EMPTY_SNAPSHOT, overlay } from '../model/snapshot.ts';
import { sha256 } from '../text/hash.ts';
import { applyCodemods } from './applier.ts';

const RUNS = { seed: 1, numRuns: 300 };

/** Each codemod is a list of `[start, end, text, path?]`, and is named by its index. */
function apply(files, ...codemods) {
  const contents = new Map(Object.entries(files).map(([path, content]) => [path, Buffer.from(content)]));
  return applyCodemods(
    overlay(EMPTY_SNAPSHOT, contents),
    codemods.map((edits, index) => ({
      kind: 'codemod',
      findingId: String(index),
      summary: '',
      files: edits.map(([start, end, text, path = 'a']) => ({
        path,
        hash: sha256(files[path] ?? ''),
        edits: [{ start, end, text }],
      })),
    })),
  );
}

const edit = (start, end, text, path) => [start, end, text, path];
const insert = (at, text) => edit(at, at, text);
const textOf = (patch) => patch.files.get('a')?.toString();

describe('several codemods', () => {
  test('share an equal edit', async () => {
    const patch = await apply(
      { a: 'x y' },
      [insert(0, 'import;'), edit(0, 1, 'X')],
      [insert(0, 'import;'), edit(2, 3, 'Y')],
    );
    expect(textOf(patch)).toBe('import;X Y');
    expect(patch.applied).toEqual(['0', '1']);
  });

  test('insert at one offset in their own order, before a replacement there', async () => {
    expect(textOf(await apply({ a: 'x' }, [edit(0, 1, 'X')], [insert(0, 'b')], [insert(0, 'a')]))).toBe('baX');
  });

  test.each([edit(1, 4, '-'), edit(1, 3, '-'), insert(2, '-')])('defer all of one that has %i-%i', async (...clash) => {
    const patch = await apply({ a: 'abcd', b: 'b' }, [edit(1, 3, '+')], [edit(0, 1, 'B', 'b'), clash]);
    expect([...patch.files.keys()]).toEqual(['a']);
    expect(textOf(patch)).toBe('a+d');
    expect(patch.left).toMatchObject([{ findingId: '1', outcome: 'deferred' }]);
  });

  test('share a closing bracket only along with its opening', async () => {
    const wrap = (name) => [insert(0, `${name}(`), insert(1, ')')];
    const patch = await apply({ a: 'x' }, wrap('f'), wrap('g'), wrap('f'));
    expect(textOf(patch)).toBe('f(x)');
    expect(patch.applied).toEqual(['0', '2']);
    expect(textOf(await apply({ a: 'x' }, [...wrap('f'), ...wrap('g')]))).toBe('f(g(x))');
    expect(textOf(await apply({ a: 'x' }, [...wrap('f'), ...wrap('f')]))).toBe('f(x)');
  });

  test('can be thousands in one file', async () => {
    const codemods = Array.from({ length: 5000 }, (_, line) => [
      insert(0, 'import\n'),
      edit(line * 2, line * 2 + 1, 'y'),
    ]);
    expect(textOf(await apply({ a: 'é\n'.repeat(5000) }, ...codemods))).toBe(`import\n${'y\n'.repeat(5000)}`);
  });
});

describe('a codemod fails', () => {
  const latin1 = Buffer.from('a\xe9\xe9b', 'latin1');

  test.each([
    ['in a missing file', 'x', [edit(0, 0, 'y', 'b')]],
    ['past the end', 'x', [edit(0, 2, 'y')]],
    ['backwards', 'xy', [edit(1, 0, 'y')]],
    ['inside a character', '😀', [insert(1, 'y')]],
    ['with half a character', 'x', [insert(0, '\ud83d')]],
    ['over itself', 'xyz', [edit(0, 2, 'a'), edit(1, 3, 'b')]],
    ['between undecodable bytes', latin1, [insert(2, 'y')]],
    ['when it copies an undecodable byte', latin1, [edit(0, 4, latin1.toString().toUpperCase())]],
  ])('%s', async (_, a, edits) => {
    expect(await apply({ a }, edits)).toMatchObject({ files: new Map(), applied: [], left: [{ outcome: 'failed' }] });
  });

  test('when its file has changed', async () => {
    const snapshot = overlay(EMPTY_SNAPSHOT, new Map([['a', Buffer.from('new')]]));
    const files = [{ path: 'a', hash: sha256('old'), edits: [{ start: 0, end: 1, text: '' }] }];
    const { left } = await applyCodemods(snapshot, [{ kind: 'codemod', findingId: 'f', summary: '', files }]);
    expect(left).toEqual([{ findingId: 'f', outcome: 'failed', reason: 'a changed after it was scanned. Run again.' }]);
  });
});

test('every byte outside an edit is kept, whatever the encoding', async () => {
  const bytes = fc.oneof(
    fc.uint8Array({ maxLength: 12 }).map((array) => Buffer.from(array)),
    fc.string({ unit: 'binary' }).map((text) => Buffer.from(`\uFEFF${text}\r\n`)),
  );
  await fc.assert(
    fc.asyncProperty(bytes, bytes, async (before, after) => {
      const a = Buffer.concat([before, Buffer.from('old'), after]);
      const start = before.toString().length;
      const patch = await apply({ a }, [edit(start, start + 3, 'new!')]);
      expect(patch.files.get('a')).toEqual(Buffer.concat([before, Buffer.from('new!'), after]));
    }),
    RUNS,
  );
});

test('the result is what a plain reading of the rules gives', async () => {
  const text = 'aé€bcdefghij';
  const anyEdit = fc
    .tuple(fc.nat(9), fc.nat(3), fc.constantFrom('X', 'Y'))
    .map(([start, length, inserted]) => edit(start, start + length, inserted));
  const clash = (a, b) => String(a) !== String(b) && a[0] < b[1] && b[0] < a[1];

  await fc.assert(
    fc.asyncProperty(fc.array(fc.array(anyEdit, { maxLength: 3 }), { maxLength: 6 }), async (codemods) => {
      const taken = new Map();
      const applied = [];
      for (const [index, edits] of codemods.entries()) {
        if (edits.some((own) => [...taken.values(), ...edits].some((other) => clash(own, other)))) continue;
        for (const own of edits) taken.set(String(own), own);
        applied.push(String(index));
      }
      const expected = [...taken.values()]
        .sort((a, b) => a[0] - b[0] || a[1] - b[1])
        .reduceRight((result, [start, end, inserted]) => result.slice(0, start) + inserted + result.slice(end), text);

      const patch = await apply({ a: text }, ...codemods);
      expect(patch.applied).toEqual(applied);
      expect(textOf(patch) ?? text).toBe(expected);
    }),
    RUNS,
  );
});
