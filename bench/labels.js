// Precision and recall against files of labelled flaws, such as those in bench/labels.
import { basename, join } from 'node:path';
import { distinct, familyOf, percent, readLabelledArguments, rowsOf } from './labelled.js';
import { printTable, reportOf } from './run.js';

/** Each line has a path, the first and last line of the flawed code, and each CWE that describes it. */
function labelsOf(file) {
  return rowsOf(file).map(([path, first, last, ...cwes]) => ({
    path,
    first: Number(first),
    last: Number(last),
    cwes: cwes.map(Number),
  }));
}

function matches(label, { path, line, cwes }) {
  const isKin = cwes.some((cwe) => label.cwes.map(familyOf).includes(familyOf(cwe)));
  return isKin && path === label.path && label.first <= line && line <= label.last;
}

/** Findings below medium severity count only as hits. */
function judge(labels, findings) {
  const flaws = distinct(findings);
  const right = flaws.filter((finding) => labels.some((label) => matches(label, finding)));
  const wrong = flaws.filter((finding) => finding.severity !== 'low' && !right.includes(finding));
  const missed = labels.filter((label) => !findings.some((finding) => matches(label, finding)));
  return { right, wrong, missed };
}

const { values, folders, tools } = readLabelledArguments('labels');
const rows = folders.flatMap((folder) => {
  const labels = labelsOf(join(values.labels, `${basename(folder)}.csv`));
  return tools.map((tool) => {
    const { right, wrong, missed } = judge(labels, tool.findings(reportOf(tool, folder), folder));
    for (const { path, first, cwes } of values.list ? missed : [])
      console.log(`${tool.name} misses ${path}:${first} CWE-${cwes[0]}`);
    for (const { path, line, ruleId } of values.list ? wrong : [])
      console.log(`${tool.name} adds ${path}:${line} ${ruleId}`);
    return [
      `${tool.name} on ${basename(folder)}`,
      percent(labels.length - missed.length, labels.length),
      percent(right.length, right.length + wrong.length),
    ];
  });
});
printTable([['', 'recall', 'precision'], ...rows]);
