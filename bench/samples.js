// Precision on ordinary applications, from a labelled sample of each tool's findings, such as those in bench/samples.
import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import { distinct, flawOf, percent, readLabelledArguments, rowsOf } from './labelled.js';
import { printTable, reportOf } from './run.js';

const SAMPLE_SIZE = 8;
const VERDICTS = ['true', 'deliberate', 'false', 'unsure', 'unlabelled'];

const rankOf = (finding) => createHash('sha256').update(flawOf(finding)).digest('hex');
const sum = (numbers) => numbers.reduce((total, each) => total + each, 0);

/** Each line has a path, a line, a CWE and a verdict. */
function verdictsOf(file) {
  const rows = existsSync(file) ? rowsOf(file) : [];
  return new Map(rows.map(([path, line, cwe, verdict]) => [flawOf({ path, line, cwes: [Number(cwe)] }), verdict]));
}

/** A hash picks the sample, so nobody chooses it, and it is the same in every run. */
function measure(tool, folder, labels) {
  const verdicts = verdictsOf(join(labels, `${basename(folder)}.csv`));
  const findings = distinct(tool.findings(reportOf(tool, folder), folder).filter(({ severity }) => severity !== 'low'));
  const sample = findings
    .toSorted((a, b) => rankOf(a).localeCompare(rankOf(b)))
    .slice(0, SAMPLE_SIZE)
    .map((finding) => ({ ...finding, verdict: verdicts.get(flawOf(finding)) ?? 'unlabelled' }));
  const right = sample.filter(({ verdict }) => verdict === 'true').length;
  const flaws = right === 0 ? 0 : (findings.length * right) / sample.length;
  return { name: basename(folder), count: findings.length, sample, right, flaws };
}

const { values, folders, tools } = readLabelledArguments('samples');
for (const tool of tools) {
  const results = folders.map((folder) => measure(tool, folder, values.labels));
  for (const { name, sample } of values.list ? results : [])
    for (const each of sample) console.log(`${tool.name} on ${name}: ${flawOf(each)},${each.verdict} ${each.ruleId}`);
  const all = {
    name: 'all',
    sample: results.flatMap(({ sample }) => sample),
    ...Object.fromEntries(['count', 'right', 'flaws'].map((key) => [key, sum(results.map((each) => each[key]))])),
  };
  printTable([
    [tool.name, 'findings', ...VERDICTS, 'precision', 'true findings, estimated'],
    ...[...results, all].map(({ name, count, sample, right, flaws }) => [
      name,
      count,
      ...VERDICTS.map((verdict) => sample.filter((each) => each.verdict === verdict).length),
      percent(right, sample.length),
      Math.round(flaws),
    ]),
  ]);
}
