import { expect, test } from 'vitest';
import { makeFolder } from '../repository.ts';
import { caulk, caulkJson, flawedModule } from './caulk.ts';

test('several first runs at once share one store and agree', async () => {
  const { root } = makeFolder({ 'app.py': flawedModule('users', 'teams') });
  const env = { CAULK_HOME: makeFolder().path('home') };
  const [plan, ...others] = await Promise.all([1, 2, 3, 4].map(() => caulkJson(root, ['triage'], env)));

  expect(others).toEqual([plan, plan, plan]);
  expect(plan.fixItems).toMatchObject(
    plan.findings.map(({ id, fixItemId, score }) => ({ id: fixItemId, score, status: 'pending', findingIds: [id] })),
  );
  expect(plan.findings.map(({ tier }) => tier)).toEqual(['Act soon', 'Act soon']);
});

test('the table gives the board, the fix list and the next command', async () => {
  const { stdout } = await caulk(makeFolder({ 'app.py': flawedModule('users') }).root, ['triage']);
  expect(stdout).toMatch(
    /Priority board.*Fix ready:.*Fix list.*SQL injection in users \(app\.py\).*caulk fix --write/s,
  );
});
