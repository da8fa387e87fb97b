import { expect, test } from 'vitest';
import { makeFinding } from '../../test/finding.ts';
import { rankFinding } from './rank.ts';

const bare = { flow: [], route: undefined, ruleId: 'other', cwes: [], severity: 'high' };
const advisory = { ...bare, kind: 'dependency', package: { ecosystem: 'npm', name: 'left', version: '1.0.0' } };
const secret = { ...bare, kind: 'secret' };

test.each([
  ['real', {}, {}, 0.95],
  ['real', {}, { verdict: 'real' }, 1],
  ['real', bare, {}, 0.75],
  ['real', { confidence: 'medium' }, {}, 0.4],
  ['real', advisory, {}, 0.9],
  ['real', { ...advisory, package: { ecosystem: 'npm', name: 'left' } }, {}, 0.4],
  ['real', secret, {}, 0.6],
  ['real', secret, { basis: 'provider-format' }, 0.8],
  ['real', bare, { qod: 69 }, 0.4],
  ['real', bare, { qod: 70 }, 0.75],
  ['real', bare, { detectorVerdicts: { real: 0, falsePositive: 9 } }, 0.75],
  ['real', bare, { detectorVerdicts: { real: 2, falsePositive: 8 } }, 0.475],
  ['likely', {}, { publicExploit: true, epss: 0.1 }, 0.7],
  ['likely', { ruleId: 'B608', cwes: [89] }, {}, 0.7],
  ['likely', advisory, { kev: true, epss: 0.9 }, 0.9],
  ['likely', advisory, { epss: 0.5 }, 0.8],
  ['likely', advisory, { epss: 0.01 }, 0.4],
  ['likely', advisory, { epss: 0.009 }, 0.3],
  ['likely', secret, {}, 0.6],
  ['likely', { ruleId: 'insecure-cookie' }, {}, 0.05],
  ['impact', bare, { cvssImpact: 0.3, cvssScore: 9 }, 0.3],
  ['impact', bare, { cvssScore: 0 }, 0],
  ['impact', bare, { unrated: true }, 0.45],
  ['impact', bare, { class: 'header' }, 0.1],
  ['impact', bare, { sensitiveAsset: true }, 0.9],
  ['reach', {}, {}, 1],
  ['reach', { route: { behindLogin: true } }, {}, 0.7],
  ['reach', { inTestCode: true }, {}, 0.1],
  ['reach', { ...bare, kind: 'network' }, { attackVector: 'adjacent' }, 0.5],
  ['reach', advisory, { packageUse: 'imported' }, 1],
  ['reach', advisory, { packageUse: 'never-imported' }, 0.5],
  ['reach', advisory, { packageUse: 'never-imported', kev: true }, 0.7],
  ['reach', advisory, { packageUse: 'development' }, 0.3],
])('%s factor (%#)', (factor, changes, signals, value) => {
  const { factors } = rankFinding(makeFinding(changes), signals);
  expect(factors[factor].value).toBeCloseTo(value);
  expect(factors[factor].reason).not.toBe('');
});

test.each([
  ['a proven flaw on a sensitive asset', {}, { proof: 'exploit', sensitiveAsset: true }, 'Act now', 100],
  ['a reachable KEV', advisory, { kev: true }, 'Act now', 85.63],
  ['a KEV used in development', advisory, { kev: true, packageUse: 'development' }, 'Plan', 29.56],
  ['a traced injection', { severity: 'high' }, {}, 'Act soon', 62.47],
  ['a match by name', { confidence: 'medium' }, {}, 'Plan', 32],
  ['test code', { inTestCode: true }, {}, 'Track', 1.66],
  ['a suppressed finding', { suppressed: true }, {}, 'Track', 0],
  ['a false positive', {}, { verdict: 'false-positive' }, 'Track', 0],
])('scores %s', (_name, changes, signals, tier, score) => {
  expect(rankFinding(makeFinding(changes), signals)).toMatchObject({ tier, score });
});
