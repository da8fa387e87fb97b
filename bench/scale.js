// How a cold scan's time and memory grow, up to a million lines made of copies of a corpus.
import { cpSync } from 'node:fs';
import { basename, join } from 'node:path';
import { COLUMNS, cellsOf, measure, scratchFolder } from './measure.js';
import { printTable, readArguments } from './run.js';
import { scanCommand } from './tools.js';

const SIZES = [1, 500_000, 1_000_000];

const { folders } = readArguments('node bench/scale.js DIR…');
for (const corpus of folders) {
  const folder = scratchFolder();
  const rows = [];
  let copies = 0;
  let lines = 0;
  for (const size of SIZES) {
    if (lines >= size) continue;
    const wanted = copies === 0 ? 1 : Math.ceil((size * copies) / lines);
    while (copies < wanted) {
      cpSync(corpus, join(folder, `copy${++copies}`), { recursive: true, filter: (path) => basename(path) !== '.git' });
    }
    const result = measure(scanCommand(folder), { CAULK_HOME: scratchFolder() });
    lines = JSON.parse(result.stdout).coverage.lines;
    if (lines === 0) throw new Error(`${corpus} holds no source code`);
    rows.push([`${lines} lines`, ...cellsOf(result), ((result.seconds * 100_000) / lines).toFixed(2)]);
  }
  printTable([[basename(corpus), ...COLUMNS, 'clock per 100,000 lines'], ...rows]);
}
