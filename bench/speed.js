// The time of a scan: cold, repeated, after an edit, and beside the peers.
import { appendFileSync, cpSync, readdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import { COLUMNS, cellsOf, compare, measure, scratchFolder } from './measure.js';
import { printTable, readArguments } from './run.js';
import { PEER_OPTIONS, peersIn, scanCommand } from './tools.js';

function someSourceFile(folder) {
  const paths = readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .filter((path) => /^[\w/-]+\.(?:py|ts|java|go|rb|php|cs)$/.test(path))
    .sort((a, b) => a.localeCompare(b));
  return join(folder, paths[paths.length >> 1] ?? 'added.js');
}

/** Each round starts with an empty cache, which its later scans use. */
function caulkTrials(folder) {
  const edited = someSourceFile(folder);
  let home;
  const scanAfter = (prepare) => () => {
    prepare();
    return measure(scanCommand(folder), { CAULK_HOME: home });
  };
  return [
    { name: 'Caulk, cold', run: scanAfter(() => (home = scratchFolder())) },
    { name: 'Caulk, nothing changed', run: scanAfter(() => {}) },
    { name: 'Caulk, one file changed', run: scanAfter(() => appendFileSync(edited, '\n')) },
  ];
}

const { values, folders } = readArguments('node bench/speed.js DIR… [--rounds N] [--semgrep-rules DIR] [--bandit]', {
  rounds: { type: 'string', default: '3' },
  ...PEER_OPTIONS,
});
for (const corpus of folders) {
  const folder = join(scratchFolder(), 'corpus');
  cpSync(corpus, folder, { recursive: true });
  const peers = peersIn(values).map(({ name, command }) => ({ name, run: () => measure(command(folder)) }));
  const results = compare([...caulkTrials(folder), ...peers], Number(values.rounds));
  const [cold] = results;
  printTable([
    [`${basename(corpus)}, ${JSON.parse(cold.stdout).coverage.lines} lines`, ...COLUMNS, 'clock ÷ cold'],
    ...results.map((result) => [result.name, ...cellsOf(result), (result.seconds / cold.seconds).toFixed(2)]),
  ]);
}
