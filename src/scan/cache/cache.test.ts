import {
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  truncateSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { snapshotOf } from '../../../test/sources.ts';
import { scanSnapshot } from '../scan.ts';
import { openStore } from './sealed-store.ts';

const PROJECT = {
  'app.py': 'from flask import request\nfrom tool import run\ndef view():\n  run(request.args["a"])\n',
  'tool.py': 'import os\ndef run(name):\n  os.system("ls --token=plain-words " + name)\n',
};

function newFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'caulk-cache-'));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

const entriesIn = (folder) => readdirSync(join(folder, 'scan')).map((name) => join(folder, 'scan', name));

/** Scans as a new process would, which has no trees in memory. */
async function scan(files, options = {}) {
  await scanSnapshot(snapshotOf({}));
  const phases = new Set();
  const result = await scanSnapshot(snapshotOf(files), { ...options, onProgress: ({ phase }) => phases.add(phase) });
  return { result, wasAnalysed: phases.has('analyse') };
}

test('a repeat scan gives the same result without analysing', async () => {
  const cacheFolder = newFolder();
  const first = await scan(PROJECT, { cacheFolder });
  expect(first.result.findings).toHaveLength(1);
  expect(await scan(PROJECT, { cacheFolder })).toStrictEqual({ result: first.result, wasAnalysed: false });
});

test('whatever was scanned before, the result is that of a scan without a cache', async () => {
  const cacheFolder = newFolder();
  const files = fc.record(
    {
      'app.py': fc.constantFrom(PROJECT['app.py'], PROJECT['app.py'].replace('request.args', 'requesT.args')),
      'tool.py': fc.constantFrom(PROJECT['tool.py'], `\n${PROJECT['tool.py']}`),
      'util.py': fc.constant(PROJECT['tool.py']),
    },
    { requiredKeys: [] },
  );
  const model = { language: 'python', api: 'os.system', sink: { weakness: 'xss', argument: 0 } };
  const options = fc.record(
    { lowConfidence: fc.boolean(), exclude: fc.constant(['app.py']), models: fc.constant([model]) },
    { requiredKeys: [] },
  );
  const property = fc.asyncProperty(files, options, async (project, given) => {
    const cached = await scan(project, { ...given, cacheFolder });
    expect(cached.result).toStrictEqual((await scan(project, given)).result);
  });
  await fc.assert(property, { seed: 1, numRuns: 40 });
});

test.each([
  ['cut short', (file) => truncateSync(file, statSync(file).size - 1)],
  ['emptied', (file) => truncateSync(file, 0)],
  ['altered', (file) => writeFileSync(file, readFileSync(file).fill(0, 20, 40))],
])('entries that were %s are computed again and replaced', async (_, damage) => {
  const cacheFolder = newFolder();
  const first = await scan(PROJECT, { cacheFolder });
  entriesIn(cacheFolder).forEach(damage);
  expect(await scan(PROJECT, { cacheFolder })).toStrictEqual(first);
  expect((await scan(PROJECT, { cacheFolder })).wasAnalysed).toBe(false);
});

test('a folder that cannot be written costs only time', async () => {
  const cacheFolder = join(newFolder(), 'a file');
  writeFileSync(cacheFolder, '');
  expect(await scan(PROJECT, { cacheFolder })).toStrictEqual(await scan(PROJECT));
});

test('entries show nothing of the code, and belong to the user alone', async () => {
  const cacheFolder = newFolder();
  const { result } = await scan(PROJECT, { cacheFolder });
  expect(JSON.stringify(result.sinks)).toContain('plain-words');
  const entries = entriesIn(cacheFolder);
  expect(entries.map((file) => readFileSync(file, 'latin1')).join()).not.toMatch(/plain-words|tool\.py/);
  expect([join(cacheFolder, 'scan'), ...entries].map((path) => statSync(path).mode & 0o077)).toEqual([0, 0, 0]);
});

test('a full store drops what was used longest ago, and no file of anyone else’s', () => {
  const folder = newFolder();
  writeFileSync(join(folder, 'notes.txt'), Buffer.alloc(500_000));
  const store = openStore(folder, 250_000);
  const [used, unused, latest] = ['used', 'unused', 'latest'].map((name) => store.slotFor([name]));
  for (const slot of [used, unused]) slot.write(Buffer.alloc(100_000));
  for (const name of readdirSync(folder)) utimesSync(join(folder, name), 1, 1);
  used.read();
  latest.write(Buffer.alloc(100_000));
  store.trim();
  expect([used, unused, latest].map((slot) => slot.read()?.length)).toEqual([100_000, undefined, 100_000]);
  expect(readdirSync(folder)).toContain('notes.txt');
});
