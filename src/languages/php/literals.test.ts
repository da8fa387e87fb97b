import fc from 'fast-check';
import { expect, test } from 'vitest';
import { walk } from '../../analysis/ir-walk.ts';
import { sourceFileOf } from '../../edits/source-file.ts';
import { parserFor } from '../parse.ts';
import { literal } from './fix/strings.ts';
import { lowerModule } from './lower.ts';

async function open(code) {
  const text = `<?php ${code}`;
  const tree = (await parserFor('php'))(text);
  return sourceFileOf({ path: 'page.php', text, hash: '' }, tree, lowerModule(tree.root));
}

function assignedIn(file) {
  const values = [];
  walk(file.parentOf(file.uses.get('$text')[0]), (node) => {
    if (node.op === 'constant') values.push(node.value);
  });
  return values;
}

test.each([
  [String.raw`'a\n\'\\'`, ["a\\n'\\"]],
  [String.raw`"a\n\x41\101\u{e9}\$b\q"`, ['a\nAAé$b\\q']],
  ['"a$row[key]b{$c}d"', ['a', 'key', 'b', 'd']],
  ['<<<END\r\na "b"\r\nEND', ['a "b"']],
  ["<<<'END'\n$a\\n\nEND", ['$a\\n']],
])('reads %s', async (code, texts) => {
  expect(assignedIn(await open(`$text = ${code};`))).toEqual(texts);
});

test('reads back any literal that a fix writes, in either style of quotes', async () => {
  const styles = await Promise.all([open("$a = 'a';"), open('$a = "a";')]);
  const text = fc.string({ unit: fc.constantFrom(...'ax1\'"\\${}[\n\r é'.split('')) });
  await fc.assert(
    fc.asyncProperty(text, fc.constantFrom(...styles), async (each, file) => {
      expect(assignedIn(await open(`$text = ${literal(file, each)};`))).toEqual([each]);
    }),
    { seed: 1, numRuns: 200 },
  );
});
