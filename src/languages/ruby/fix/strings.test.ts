import fc from 'fast-check';
import { expect, test } from 'vitest';
import { render } from '../../../edits/string-expression.ts';
import { openFile } from '../../../fix/workspace.ts';
import { parserFor } from '../../parse.ts';
import { lowerModule } from '../lower.ts';
import { interpolated, literal, readString } from './strings.ts';

const texts = fc.string({ unit: fc.constantFrom(...'ab é\\"\'#{}@$\n\r%'.split('')), minLength: 1 });

async function lowered(code) {
  const { root, errors } = (await parserFor('ruby'))(code);
  expect(errors).toEqual([]);
  return lowerModule(root).body.body[0];
}

test.each(['"a"', "'a'"])('a new literal reads back as its text, in a file that writes %s', async (style) => {
  const { file } = await openFile('a.rb', Buffer.from(style));
  const readsBack = fc.asyncProperty(texts, texts, async (before, after) => {
    expect(await lowered(literal(file, before))).toMatchObject({ value: before });
    const { parts } = await lowered(interpolated(file, [before, { code: 'Value' }, after]));
    expect(parts).toMatchObject([{ value: before }, { name: 'Value' }, { value: after }]);
  });
  await fc.assert(readsBack, { seed: 1, numRuns: 50 });
});

test.each(['"a\\n#{b} #@c"', "'a\\'' + b + %q(c)", '"a #{b}" \\\n  "c"', '`ls #{a}`', '"%s is %d" % [a, b]'])(
  'an unchanged %s is written as it was',
  async (code) => {
    const { file } = await openFile('a.rb', Buffer.from(code));
    const expression = readString(file, file.root.first);
    expect(render(expression, expression.atoms)).toBe(file.text);
  },
);
