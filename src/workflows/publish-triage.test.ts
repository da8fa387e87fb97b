import { readFileSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { makeFinding } from '../../test/finding.ts';
import { makeFolder } from '../../test/repository.ts';
import { publish, readBoard } from '../store/board.ts';
import { moveFixItem, readFixItems } from '../store/fix-items.ts';
import { openStore } from '../store/store.ts';
import { publishTriage } from './publish-triage.ts';

const project = { id: 'shop', name: 'Shop' };
const [a, b] = [makeFinding({ id: 'a' }), makeFinding({ id: 'b', symbol: 'other', line: 20 })];
const run = (store, findings, into = project) => publishTriage(store, into, { findings, notRun: [] });

async function makeStore(file = makeFolder().path('home/caulk.db')) {
  const store = await openStore(file);
  onTestFinished(() => store.destroy());
  return store;
}

test('what was published is read back whole, also past one batch', async () => {
  const file = makeFolder().path('caulk.db');
  const findings = Array.from({ length: 600 }, (_, n) => makeFinding({ id: `${n}`, symbol: `f${n}'\0é` }));
  const plan = await run(await makeStore(file), findings);

  const reopened = await makeStore(file);
  expect(await readBoard(reopened, 'shop')).toEqual(plan.findings);
  expect(await readFixItems(reopened, 'shop')).toMatchObject(plan.fixItems);
});

test('running again gives the same plan, and leaves other projects alone', async () => {
  const store = await makeStore();
  const plan = await run(store, [a, b]);
  await run(store, [a], { id: 'blog', name: 'Blog' });
  expect(await readBoard(store, 'shop')).toEqual(plan.findings);
  expect(await run(store, [b, a])).toEqual(plan);
});

test('when findings go, only the items that someone touched stay', async () => {
  const store = await makeStore();
  const [{ id }] = (await run(store, [a, b])).fixItems;
  await moveFixItem(store, 'shop', id, 'resolved');

  await run(store, []);
  expect(await readBoard(store, 'shop')).toEqual([]);
  expect(await readFixItems(store, 'shop')).toMatchObject([{ id, status: 'resolved', stillDetected: false }]);
  expect((await run(store, [a])).fixItems).toMatchObject([{ id, status: 'resolved', stillDetected: true }]);
});

test('an item cannot skip a step of its lifecycle', async () => {
  const store = await makeStore();
  const [{ id }] = (await run(store, [a])).fixItems;
  await expect(moveFixItem(store, 'shop', id, 'pr_created')).rejects.toThrow('can become pr_created');
});

test('a run that fails half-way leaves the last board whole', async () => {
  const store = await makeStore();
  const plan = await run(store, [a, b]);
  const failing = publish(store, project, ([item]) => ({ plan: { ...plan, findings: [] }, items: [item, item] }));

  await expect(failing).rejects.toThrow('UNIQUE');
  expect(await readBoard(store, 'shop')).toEqual(plan.findings);
  expect(await readFixItems(store, 'shop')).toHaveLength(2);
});

test('a store from a newer version is refused and not changed', async () => {
  const file = makeFolder().path('caulk.db');
  const store = await makeStore(file);
  await store.insertInto('migrations').values({ version: 2, applied_at: '' }).execute();
  const bytes = () => [readFileSync(file), readFileSync(`${file}-wal`)];
  const before = bytes();

  await expect(openStore(file)).rejects.toThrow('newer Caulk');
  await expect(run(store, [a])).rejects.toThrow('newer Caulk');
  expect(bytes()).toEqual(before);
});

test('a file that is no store is named and not changed', async () => {
  const folder = makeFolder({ 'caulk.db': 'notes '.repeat(200) });
  await expect(openStore(folder.path('caulk.db'))).rejects.toThrow(/Cannot open the store .*caulk\.db/);
  expect(folder.read('caulk.db').toString()).toBe('notes '.repeat(200));
});
