// What the benchmarks that read labels share.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { readArguments } from './run.js';
import { caulk, PEER_OPTIONS, peersIn, semgrepReports } from './tools.js';

/** Tools name one weakness by several CWEs. A finding matches a label of its own family. */
const FAMILIES = [
  [22, 23, 35, 36, 73, 98, 829],
  [77, 78, 88],
  [79, 80, 83, 116],
  [89, 564, 943],
  [94, 95, 96, 470, 1336],
  [259, 321, 798, 522],
  [256, 312],
  [326, 327, 328, 916],
  [330, 338],
  [345, 347],
  [200, 209, 215, 489, 532],
  [611, 776],
  [614, 1004],
  [346, 942],
];
export const familyOf = (cwe) => FAMILIES.find((family) => family.includes(cwe))?.[0] ?? cwe;

export const flawOf = ({ path, line, cwes }) => `${path},${line},${familyOf(cwes[0])}`;

/** Several rules that fire on one line for one weakness count once. */
export const distinct = (findings) => [...new Map(findings.map((each) => [flawOf(each), each])).values()];

export function rowsOf(file) {
  return readFileSync(file, 'utf8')
    .split(/\r?\n/)
    .filter((line) => line && !line.startsWith('#'))
    .map((line) => line.split(','));
}

export const percent = (part, whole) => `${part}/${whole} ${whole === 0 ? '-' : ((100 * part) / whole).toFixed(0)}%`;

/** The command line of `bench/NAME.js`, whose labels are in `bench/NAME`, and the tools that it asks for. */
export function readLabelledArguments(name) {
  const { values, folders } = readArguments(
    `node bench/${name}.js DIR… [--labels DIR] [--list] [--semgrep-rules DIR | --semgrep-reports DIR] [--bandit]`,
    {
      labels: { type: 'string', default: join(import.meta.dirname, name) },
      list: { type: 'boolean' },
      'semgrep-reports': { type: 'string' },
      ...PEER_OPTIONS,
    },
  );
  const saved = values['semgrep-reports'] ? [semgrepReports(values['semgrep-reports'])] : [];
  return { values, folders, tools: [caulk, ...peersIn(values), ...saved] };
}
