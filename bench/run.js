import { spawnSync } from 'node:child_process';
import { resolve } from 'node:path';
import { parseArgs } from 'node:util';

/** Runs a program to its end. One that fails has measured nothing, so the benchmark stops. */
export function run([program, ...args], env = {}) {
  const result = spawnSync(program, args, { encoding: 'utf8', maxBuffer: Infinity, env: { ...process.env, ...env } });
  if (result.status !== 0) throw new Error(`${program} failed: ${result.error?.message ?? result.stderr}`);
  return result;
}

export function reportOf(tool, folder) {
  return JSON.parse(run(tool.command(folder)).stdout);
}

/** The flags and the corpus folders on the command line. */
export function readArguments(usage, options = {}) {
  const { values, positionals } = parseArgs({ options, allowPositionals: true });
  if (positionals.length === 0) {
    console.error(`Usage: ${usage}`);
    process.exit(2);
  }
  return { values, folders: positionals.map((folder) => resolve(folder)) };
}

export function printTable(rows) {
  const widths = rows[0].map((_, column) => Math.max(...rows.map((row) => String(row[column]).length)));
  const pad = (cell, column) => (column === 0 ? cell.padEnd(widths[0]) : String(cell).padStart(widths[column]));
  console.log(`${rows.map((row) => row.map(pad).join('  ')).join('\n')}\n`);
}
