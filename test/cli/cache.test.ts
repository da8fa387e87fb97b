import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { makeRepository } from '../repository.ts';
import { caulkJson, flawedModule } from './caulk.ts';

test('scans that share a cache, and parse on several threads, agree with one that has none', async () => {
  const { root } = makeRepository();
  // Enough text for a second thread to be worth starting.
  const padding = `# ${'text '.repeat(20)}\n`.repeat(400);
  const write = (index, ...tables) => writeFileSync(join(root, `shop${index}.py`), padding + flawedModule(...tables));
  for (let index = 0; index < 20; index++) write(index, `table${index}`);
  const scan = async (...options) => (await caulkJson(root, ['scan', ...options])).findings;

  const [uncached, ...together] = await Promise.all([scan('--no-cache'), scan(), scan()]);
  expect(uncached).toHaveLength(20);
  expect([...together, await scan()]).toEqual([uncached, uncached, uncached]);

  write(7, 'table7', 'added');
  const edited = await scan();
  expect(edited).toHaveLength(21);
  expect(edited).toEqual(await scan('--no-cache'));
});
