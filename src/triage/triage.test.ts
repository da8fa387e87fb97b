import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { makeFinding } from '../../test/finding.ts';
import { SEVERITIES } from '../model/severity.ts';
import { FIX_ITEM_STATUSES } from '../model/triage-terms.ts';
import { triage } from './triage.ts';

const [a, b] = [makeFinding({ id: 'a' }), makeFinding({ id: 'b', line: 20 })];
const npm = (name) => ({ kind: 'dependency', path: 'package-lock.json', package: { ecosystem: 'npm', name } });
const web = (url) => ({ kind: 'web', url });

test.each([
  ['one function', [{}, { ruleId: 'B608' }], {}, ['code_fix']],
  ['two functions', [{}, { symbol: 'other' }], {}, ['code_fix', 'code_fix']],
  ['one package', [npm('x'), { ...npm('x'), ruleId: 'CVE-2' }], {}, ['dependency_update']],
  ['two lockfiles', [npm('x'), { ...npm('x'), path: 'web/yarn.lock' }], {}, ['dependency_update', 'dependency_update']],
  ['one image', [npm('x'), npm('y')], { baseImage: 'debian:12' }, ['dependency_update']],
  ['one route', [web('https://a.example/orders/7?q=1'), web('https://b.example/orders/81/')], {}, ['code_fix']],
  ['two routes', [web('/orders/7'), web('/users/7')], {}, ['code_fix', 'code_fix']],
  ['one header', [web('/a'), web('/b')], { class: 'header' }, ['config_change']],
  ['one secret', [{ kind: 'secret' }, { kind: 'secret', path: 'b' }], { secretHash: 'h' }, ['secret_rotation']],
  ['unknown secrets', [{ kind: 'secret' }, { kind: 'secret' }], {}, ['secret_rotation', 'secret_rotation']],
  ['one product', [{ kind: 'network' }, { kind: 'network', ruleId: 'x' }], { product: 'nginx' }, ['infrastructure']],
])('groups %s', (_name, changes, shared, types) => {
  const findings = changes.map((change, index) => makeFinding({ ...change, id: `f${index}` }));
  const signals = new Map(findings.map(({ id }) => [id, shared]));
  expect(triage({ findings, signals }).fixItems.map(({ type }) => type)).toEqual(types);
});

const codemod = { kind: 'codemod', findingId: 'a', summary: 'Bind it', files: [] };
const refusal = { kind: 'refusal', findingId: 'a', code: 'identifier', reason: 'It names a column' };

test.each([
  [{ proposals: [codemod] }, 'AUTO_FIX', 'Bind it'],
  [{ proposals: [{ ...codemod, risk: 'Stored hashes change' }] }, 'HUMAN_REVIEW', 'Stored hashes change'],
  [{ proposals: [refusal] }, 'HUMAN_REVIEW', 'It names a column'],
  [{ proposals: [refusal], agentRules: ['sql-injection'] }, 'AUTO_FIX', 'An agent is trusted with sql-injection'],
  [{ proposals: [codemod], findings: [{ ...a, suppressed: true }] }, 'HUMAN_REVIEW', 'It is suppressed'],
  [{}, 'HUMAN_REVIEW', 'No fixer covers this finding'],
])('decides (%#)', (input, decision, decisionReason) => {
  expect(triage({ findings: [a], ...input }).findings[0]).toMatchObject({ decision, decisionReason });
});

test('of two items with one score, the one with more risk in all comes first', () => {
  const alone = makeFinding({ id: 'c', symbol: 'first', line: 1 });
  expect(triage({ findings: [alone, a, b] }).fixItems.map(({ findingIds }) => findingIds)).toEqual([['a', 'b'], ['c']]);
});

describe('a later run', () => {
  const [first] = triage({ findings: [a] }).fixItems;
  const rerun = (findings, changes) => triage({ findings, earlierItems: [{ ...first, ...changes }] }).fixItems;

  test('rewrites an untouched item under its id, and removes it with its findings', () => {
    expect(rerun([b], { title: 'Old' })).toMatchObject([{ id: first.id, title: first.title, findingIds: ['b'] }]);
    expect(rerun([{ ...a, suppressed: true }], {})).toEqual([]);
  });

  test('keeps the text and status of a touched item, even with no finding', () => {
    const touched = { touched: true, title: 'Mine', status: 'code_review' };
    expect(rerun([a, b], touched)).toMatchObject([{ ...touched, findingIds: ['a', 'b'] }]);
    expect(rerun([], touched)).toMatchObject([{ ...touched, score: 0 }]);
  });

  test('flags a resolved item that is seen again, and opens another for what it never held', () => {
    const [old, fresh] = rerun([a, b], { touched: true, status: 'resolved' });
    expect(old).toMatchObject({ id: first.id, status: 'resolved', stillDetected: true, findingIds: ['a'] });
    expect(fresh).toMatchObject({ status: 'pending', stillDetected: false, findingIds: ['b'] });
    expect(fresh.id).not.toBe(first.id);
  });
});

const anyFindings = fc
  .uniqueArray(
    fc.record({
      id: fc.constantFrom(...'abcdefghijkl'.split('')),
      kind: fc.constantFrom('code', 'config', 'secret', 'web', 'network'),
      ruleId: fc.constantFrom('xss', 'weak-hash', 'insecure-cookie'),
      severity: fc.constantFrom(...SEVERITIES),
      symbol: fc.constantFrom('f', 'g'),
      suppressed: fc.boolean(),
      inTestCode: fc.boolean(),
    }),
    { selector: ({ id }) => id },
  )
  .map((all) => all.map(makeFinding));

test('the order of the input does not matter', () => {
  const pairs = anyFindings.chain((all) =>
    fc.tuple(fc.constant(all), fc.shuffledSubarray(all, { minLength: all.length })),
  );
  fc.assert(
    fc.property(pairs, ([findings, shuffled]) => {
      expect(triage({ findings: shuffled })).toEqual(triage({ findings }));
    }),
    { seed: 1 },
  );
});

test('board and fix list agree whatever people did, and running again changes nothing', () => {
  const statuses = fc.array(fc.constantFrom(...FIX_ITEM_STATUSES));
  fc.assert(
    fc.property(anyFindings, statuses, anyFindings, (before, moves, findings) => {
      const earlierItems = triage({ findings: before }).fixItems.map((item, index) =>
        moves[index] ? { ...item, status: moves[index], touched: true } : item,
      );
      const result = triage({ findings, earlierItems });
      const scores = result.fixItems.map(({ score }) => score);

      expect(scores).toEqual(scores.toSorted((x, y) => y - x));
      expect(new Set(result.fixItems.map(({ id }) => id)).size).toBe(scores.length);
      for (const { id, fixItemId, suppressed } of result.findings) {
        const item = result.fixItems.find((candidate) => candidate.id === fixItemId);
        expect(item?.findingIds.includes(id)).toBe(suppressed ? undefined : true);
      }
      for (const item of result.fixItems) {
        expect(item.score).toBe(result.findings.find(({ fixItemId }) => fixItemId === item.id)?.score ?? 0);
      }
      expect(triage({ findings, earlierItems: result.fixItems })).toEqual(result);
    }),
    { seed: 1, numRuns: 300 },
  );
});
