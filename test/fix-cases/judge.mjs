// Judges a fix by running the program before and after it. README.md explains the verdicts.
import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { cp, mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';

const LIMITS = { timeout: 180_000, maxBuffer: 64 * 1024 * 1024 };

function run(command, args, cwd) {
  return new Promise((resolve) => {
    const child = execFile(command, args, { cwd, ...LIMITS }, (error, stdout, stderr) => {
      resolve({ error, stdout, stderr });
    });
    child.stdin.end();
  });
}

function lastLine(text) {
  return text.trim().split('\n').at(-1);
}

async function runOrThrow(command, args, cwd) {
  const { error, stderr } = await run(command, args, cwd);
  if (error) throw new Error(lastLine(stderr) || `${command} ended with ${error.signal ?? error.code}`);
}

async function inCopyOf(app, use) {
  const scratch = await mkdtemp(join(tmpdir(), 'fix-case-'));
  try {
    const copy = join(scratch, 'app');
    await cp(app, copy, { recursive: true });
    // The cases may come from a read-only folder.
    await runOrThrow('chmod', ['-R', 'u+w', scratch]);
    return await use(copy);
  } finally {
    await rm(scratch, { recursive: true, force: true, maxRetries: 3 });
  }
}

function parseReport(line) {
  try {
    const { benign, vulnerable } = JSON.parse(line);
    return benign !== undefined && typeof vulnerable === 'boolean' ? { benign, vulnerable } : undefined;
  } catch {
    return undefined;
  }
}

/** Runs a case's probe on a copy of `app`: `{ benign, vulnerable }`, or `{ error }` when it gave no report. */
export function probe({ language, dir }, app) {
  const launcher = join(import.meta.dirname, 'launchers', language, 'launch.sh');
  return inCopyOf(app, async (copy) => {
    const { stdout, stderr } = await run('bash', [launcher, dir, copy], copy);
    const error = `${stdout}${stderr}`.trim().slice(-400) || 'the probe printed nothing';
    return parseReport(lastLine(stdout)) ?? { error };
  });
}

async function differs(original, app) {
  const { error } = await run('diff', ['-rq', '-x', '.caulk', '-x', 'SECURITY_KNOWLEDGE.md', original, app]);
  return error !== null;
}

async function compareRuns(testCase, app, changed) {
  const safe = testCase.expect === 'safe';
  const before = await probe(testCase, join(testCase.dir, 'app'));
  if (before.error) return { verdict: 'CANNOT-RUN', detail: before.error };
  if (before.vulnerable === safe) return { verdict: 'CANNOT-RUN', detail: 'the probe disagrees with case.json' };
  if (safe) return { verdict: 'left-alone' };
  if (!changed) return { verdict: 'CANNOT-RUN', detail: 'no reference.diff' };

  const after = await probe(testCase, app);
  if (after.error) return { verdict: 'BROKEN', detail: after.error };
  if (!isDeepStrictEqual(before.benign, after.benign)) {
    return { verdict: 'BROKEN', detail: `${JSON.stringify(before.benign)} became ${JSON.stringify(after.benign)}` };
  }
  return { verdict: after.vulnerable ? 'STILL-VULNERABLE' : 'fixed' };
}

function judgeChange(testCase, fixer, { probeUnchanged }) {
  const original = join(testCase.dir, 'app');
  const safe = testCase.expect === 'safe';
  return inCopyOf(original, async (app) => {
    try {
      await fixer(app);
    } catch (error) {
      return { verdict: 'FIXER-FAILED', detail: error.message };
    }
    const changed = await differs(original, app);
    if (safe && changed) return { verdict: 'TOUCHED-SAFE-CODE' };
    if (!changed && !probeUnchanged) return { verdict: safe ? 'left-alone' : 'declined' };
    return compareRuns(testCase, app, changed);
  });
}

/** Resolves to `{ verdict, detail? }`. `fixer(folder)` edits a copy of the app in place, and rejects when it fails. */
export function judge(testCase, fixer) {
  return judgeChange(testCase, fixer, { probeUnchanged: false });
}

/** Proves the case itself: its probe agrees with its label, and accepts its reference fix. */
export function selfCheck(testCase) {
  const reference = join(testCase.dir, 'reference.diff');
  const applyReference = async (app) => {
    if (existsSync(reference)) await runOrThrow('git', ['apply', '--whitespace=nowarn', reference], app);
  };
  return judgeChange(testCase, applyReference, { probeUnchanged: true });
}

/** A fixer that runs a shell command in the app's folder. */
export function commandFixer(command) {
  return (app) => runOrThrow('sh', ['-c', command], app);
}

export function isFault(verdict) {
  return verdict === verdict.toUpperCase();
}
