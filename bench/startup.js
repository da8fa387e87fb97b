// What a command costs before it has work to do.
import { join } from 'node:path';
import { COLUMNS, cellsOf, compare, measure, scratchFolder } from './measure.js';
import { printTable } from './run.js';
import { CAULK, scanCommand } from './tools.js';

const ROUNDS = 9;
const SHOP = join(import.meta.dirname, '../examples/bookshop');

const home = { CAULK_HOME: scratchFolder() };
const trials = [
  { name: 'node -e 0', run: () => measure([process.execPath, '-e', '0']) },
  { name: 'caulk --help', run: () => measure([process.execPath, CAULK, '--help']) },
  { name: 'caulk scan, example shop, cold', run: () => measure(scanCommand(SHOP), { CAULK_HOME: scratchFolder() }) },
  { name: 'caulk scan, example shop, repeated', run: () => measure(scanCommand(SHOP), home) },
];
printTable([['', ...COLUMNS], ...compare(trials, ROUNDS).map((result) => [result.name, ...cellsOf(result)])]);
