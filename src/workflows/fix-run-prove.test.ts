import { expect, test } from 'vitest';
import { flaskApp, flawedQuery, safeQuery } from '../../test/flask-app.ts';
import { applyCodemods } from '../edits/applier.ts';
import { EMPTY_SNAPSHOT, overlay } from '../model/snapshot.ts';
import { scanSnapshot } from '../scan/scan.ts';
import { sha256 } from '../text/hash.ts';
import { inMemory, proveFixes } from './fix-run-prove.ts';

const TABLES = ['users', 'teams', 'orders', 'stock'];
const SOURCE = flaskApp(Object.fromEntries(TABLES.map((table) => [table, flawedQuery(table)])));

function replacing(old, text) {
  const start = SOURCE.indexOf(old);
  return { start, end: start + old.length, text };
}

/** Proves a good fix for each table, except where `edits` gives a fixer's own. */
async function prove(edits = {}) {
  const snapshot = overlay(EMPTY_SNAPSHOT, new Map([['app.py', Buffer.from(SOURCE)]]));
  const scan = await scanSnapshot(snapshot, {});
  const findings = scan.findings.map((finding) => ({ ...finding, decision: 'AUTO_FIX' }));
  const selected = findings.map((finding) => {
    const own = edits[finding.symbol] ?? [replacing(flawedQuery(finding.symbol), safeQuery(finding.symbol))];
    const files = [{ path: 'app.py', hash: sha256(SOURCE), edits: own }];
    return { finding, codemod: { kind: 'codemod', findingId: finding.id, summary: '', files } };
  });
  const scanned = [];
  const rescan = (head) => {
    scanned.push(head);
    return scanSnapshot(head, {});
  };
  const bench = { plan: { previous: null, findings }, base: { snapshot, scan }, compose: applyCodemods, rescan };

  const { passed, rejected } = await proveFixes(selected, bench, inMemory(bench));
  const symbolOf = (id) => findings.find((finding) => finding.id === id).symbol;
  return {
    passed,
    scanned,
    fixed: passed?.verdict.resolved.map(({ symbol }) => symbol),
    rejected: Object.fromEntries([...rejected].map(([id, reason]) => [symbolOf(id), reason])),
  };
}

const teams = (text) => replacing(flawedQuery('teams'), text);
const elsewhere = (text) => replacing('def stock():\n', `def stock():\n    ${text}\n`);

test('good fixes cost one rescan', async () => {
  const { fixed, rejected, scanned, passed } = await prove();
  expect({ fixed, rejected }).toEqual({ fixed: TABLES, rejected: {} });
  expect(scanned).toEqual([passed.staged.head]);
});

test.each([
  ['leaves the flaw', [teams(`${flawedQuery('teams')}  # looked at`)], 'still there', 2],
  ['deletes the call', [teams('pass')], 'removed, not made safe', 2],
  ['adds a flaw beside it', [teams(`${safeQuery('teams')}; os.system(name)`)], 'added a finding', 2],
  ['breaks the syntax', [teams(`${safeQuery('teams')}; if (`)], 'broke the syntax of app.py', 4],
  [
    'adds a flaw elsewhere',
    [teams(safeQuery('teams')), elsewhere('os.system(request.args["x"])')],
    'added a finding',
    4,
  ],
])('a fix that %s is taken out, and the others go through', async (_, edits, reason, rescans) => {
  const { fixed, rejected, scanned, passed } = await prove({ teams: edits });
  expect(fixed).toEqual(['users', 'orders', 'stock']);
  expect(rejected).toEqual({ teams: expect.stringContaining(reason) });
  expect(passed.verdict.grade).toBe('B');
  expect(scanned).toHaveLength(rescans);
  expect(scanned.at(-1)).toBe(passed.staged.head);
});

test('a fix that another overlapped gets its turn when that one is taken out', async () => {
  const { fixed } = await prove({ users: [teams('pass')] });
  expect(fixed).toEqual(['teams', 'orders', 'stock']);
});

test('when no fix holds, nothing passes', async () => {
  const { passed, rejected } = await prove(Object.fromEntries(TABLES.map((table) => [table, []])));
  expect(passed).toBeUndefined();
  expect(Object.keys(rejected)).toEqual(TABLES);
});
