// How many findings each tool fixes in the same applications, and how long a fix run takes beside a scan.
import { cpSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { printTable, readArguments, run } from './run.js';
import { CAULK, PEER_OPTIONS, peersIn } from './tools.js';

const { values, folders } = readArguments(
  'node bench/fixes.js [--semgrep-rules DIR] [--codemodder] [--refusals] DIR...',
  {
    ...PEER_OPTIONS,
    codemodder: { type: 'boolean' },
    refusals: { type: 'boolean' },
  },
);
const scratch = mkdtempSync(join(tmpdir(), 'caulk-bench-'));
process.on('exit', () => rmSync(scratch, { recursive: true, force: true }));

function caulk(...args) {
  const started = performance.now();
  const { stdout } = run([process.execPath, CAULK, ...args, '--format', 'json', '--no-cache'], { CAULK_HOME: scratch });
  return { ...JSON.parse(stdout), seconds: (performance.now() - started) / 1000 };
}

/** Every security finding that carries a fix counts, right or not. */
function semgrepFixes(folder) {
  const [semgrep] = peersIn({ 'semgrep-rules': values['semgrep-rules'] });
  const { results } = JSON.parse(run(semgrep.command(folder)).stdout);
  return results.filter(({ extra }) => extra.fix !== undefined && extra.metadata.category === 'security').length;
}

/** Every change of any default codemod counts, also of those that are about style. */
function codemodderFixes(folder) {
  const [copy, report] = [join(scratch, 'copy'), join(scratch, 'codetf.json')];
  cpSync(folder, copy, { recursive: true });
  run(['codemodder', copy, '--output', report]);
  rmSync(copy, { recursive: true });
  const changesets = JSON.parse(readFileSync(report, 'utf8')).results.flatMap(({ changeset }) => changeset);
  return changesets.filter(({ path }) => path.endsWith('.py')).flatMap(({ changes }) => changes).length;
}

function tally({ findings, results }, counts = () => true) {
  const counted = new Set(findings.filter(counts).map(({ id }) => id));
  const own = results.filter(({ findingId }) => counted.has(findingId));
  return [own.filter(({ outcome }) => outcome === 'fixed').length, own.length];
}

const share = ([fixed, all]) => `${fixed}/${all} ${all > 0 ? `${Math.round((100 * fixed) / all)}%` : ''}`;
const refusals = new Map();
const measured = folders.map((folder) => {
  const scan = caulk('scan', folder);
  const safe = caulk('fix', folder, '--all', '--dry-run', '--no-tests');
  const reviewed = caulk('fix', folder, '--all', '--dry-run', '--no-tests', '--include-review');
  const rules = new Map(reviewed.findings.map(({ id, ruleId }) => [id, ruleId]));
  for (const { findingId, code } of reviewed.results.filter(({ outcome }) => outcome !== 'fixed')) {
    const cause = `${rules.get(findingId)}: ${code}`;
    refusals.set(cause, (refusals.get(cause) ?? 0) + 1);
  }
  const hasPython = scan.findings.some(({ path }) => path.endsWith('.py'));
  return {
    name: basename(folder),
    flows: tally(safe, ({ kind }) => kind === 'code'),
    all: tally(reviewed),
    semgrep: values['semgrep-rules'] ? semgrepFixes(folder) : undefined,
    codemodder: values.codemodder && hasPython ? codemodderFixes(folder) : undefined,
    ratio: (safe.seconds / scan.seconds).toFixed(1),
  };
});

const sum = (pick) => measured.reduce((total, row) => total + (pick(row) ?? 0), 0);
const total = (key) => share([sum((row) => row[key][0]), sum((row) => row[key][1])]);
printTable([
  ['', 'flows, by default', 'all, with review', 'Semgrep', 'codemodder', 'fix/scan time'],
  ...measured.map((row) => [
    row.name,
    share(row.flows),
    share(row.all),
    row.semgrep ?? '-',
    row.codemodder ?? '-',
    row.ratio,
  ]),
  ['total', total('flows'), total('all'), sum((row) => row.semgrep), sum((row) => row.codemodder), ''],
]);
if (values.refusals) printTable([...refusals].toSorted(([, a], [, b]) => b - a));
