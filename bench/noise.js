// How much a scan reports on maintained code, where nearly every finding is one that nobody wants.
import { basename } from 'node:path';
import { printTable, readArguments, reportOf } from './run.js';
import { caulk, PEER_OPTIONS, peersIn } from './tools.js';

const isSerious = ({ severity, suppressed }) => !suppressed && ['critical', 'high', 'medium'].includes(severity);

const { values, folders } = readArguments('node bench/noise.js DIR… [--list] [--semgrep-rules DIR] [--bandit]', {
  list: { type: 'boolean' },
  ...PEER_OPTIONS,
});
const rows = folders.flatMap((folder) => {
  const own = reportOf(caulk, folder);
  const { lines } = own.coverage;
  return [caulk, ...peersIn(values)].map((tool) => {
    const findings = tool.findings(tool === caulk ? own : reportOf(tool, folder), folder).filter(isSerious);
    for (const { path, line, ruleId } of values.list ? findings : [])
      console.log(`${tool.name} ${path}:${line} ${ruleId}`);
    return [
      `${tool.name} on ${basename(folder)}`,
      lines,
      findings.length,
      ((findings.length * 10_000) / lines).toFixed(2),
    ];
  });
});
printTable([['', 'lines', 'medium or worse', 'per 10,000 lines'], ...rows]);
