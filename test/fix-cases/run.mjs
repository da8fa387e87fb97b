#!/usr/bin/env node
// Judges every chosen case and prints the score. See README.md.
import { parseArgs } from 'node:util';
import { commandFixer, isFault, judge, selfCheck } from './judge.mjs';
import { listCases } from './list-cases.mjs';

const AT_A_TIME = 2;

const { values: options, positionals: prefixes } = parseArgs({
  allowPositionals: true,
  options: {
    cases: { type: 'string' },
    fixer: { type: 'string', default: 'caulk fix --write --all' },
    'self-check': { type: 'boolean', default: false },
    'min-fixed': { type: 'string', default: '0.9' },
  },
});

const waiting = listCases(prefixes, options.cases);
const fixer = commandFixer(options.fixer);
const results = [];

async function judgeWaitingCases() {
  while (waiting.length > 0) {
    const testCase = waiting.shift();
    const { verdict, detail = '' } = await (options['self-check'] ? selfCheck(testCase) : judge(testCase, fixer));
    console.log(`${verdict.padEnd(18)}${testCase.expect.padEnd(6)}${testCase.id}  ${detail}`.trimEnd());
    results.push({ expect: testCase.expect, verdict });
  }
}

function tally(expect, verdict) {
  const ofKind = results.filter((result) => result.expect === expect);
  return [ofKind.filter((result) => result.verdict === verdict).length, ofKind.length];
}

await Promise.all(Array.from({ length: AT_A_TIME }, judgeWaitingCases));

const [fixed, fixable] = tally('fix', 'fixed');
const faults = results.filter(({ verdict }) => isFault(verdict)).length;
console.log(
  `fixed ${fixed}/${fixable}, traps fixed ${tally('trap', 'fixed').join('/')}, ` +
    `safe left alone ${tally('safe', 'left-alone').join('/')}, faults ${faults}`,
);
process.exitCode = results.length > 0 && faults === 0 && fixed >= Number(options['min-fixed']) * fixable ? 0 : 1;
