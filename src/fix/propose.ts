import { posix } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import type { Fixed } from '../edits/emitter.ts';
import { Refused, refuse } from '../edits/refused.ts';
import { grammarOf } from '../languages/registry.ts';
import { WEAKNESSES } from '../model/catalogue.ts';
import type { Finding } from '../model/finding.ts';
import { groupBy } from '../model/group-by.ts';
import type { RunContext } from '../model/progress.ts';
import type { FileEdits, Proposal } from '../model/proposal.ts';
import type { ScanResult } from '../model/scan-result.ts';
import type { SinkFact } from '../model/sink-fact.ts';
import type { Snapshot } from '../model/snapshot.ts';
import type { Job } from './planner.ts';
import { PLANNERS } from './planners.ts';
import { externalLinkParameters } from './redirect.ts';
import { type OpenFile, openFile, Workspace } from './workspace.ts';

const FINDINGS_BETWEEN_PAUSES = 100;

function pathsOf({ path, readings }: SinkFact): string[] {
  return [path, ...readings.flat().flatMap(({ via }) => via.map((splice) => splice.path))];
}

function tooDeep(error: unknown): undefined {
  if (!(error instanceof RangeError)) throw error;
}

function plan(job: Job): Fixed {
  const { workspace, finding, sink } = job;
  if (finding.confidence === 'low')
    refuse('no-flow', 'No outside data is known to reach the call. Check where its values come from.');
  if (finding.confidence === 'medium') {
    refuse(
      'unresolved-api',
      'The call matches by its name alone, so it is not known which library it belongs to. Fix it by hand, or declare its type.',
    );
  }
  const fixer = workspace.open(sink.path).emitter.calls?.[sink.weakness];
  const fixed =
    fixer?.({ draft: workspace.draft(sink.path), finding, sink, node: workspace.node(sink) }) ??
    PLANNERS[sink.weakness]?.(job);
  return fixed ?? refuse('no-codemod', `No codemod covers this. ${WEAKNESSES[sink.weakness].lesson.fix}`);
}

/** A fix that is too large to review at a glance is not a codemod's to make. */
function checkSize(files: readonly FileEdits[], sink: SinkFact): void {
  const cap = grammarOf(sink.path)?.language.maxFixLines ?? 25;
  const changed = files
    .flatMap(({ edits }) => edits)
    .reduce(
      (total, { text, start, end }) =>
        total + (start === end ? text.split('\n').filter((line) => line.trim()).length : 1),
      0,
    );
  if (changed === 0) refuse('no-codemod', 'No change that is certain to be right was found. Fix it by hand.');
  if (changed > cap * new Set(files.map(({ path }) => path)).size)
    refuse('too-large', `The fix would change more than ${cap} lines. Split the function and run again.`);
}

function propose(job: Job): Proposal {
  const { workspace, finding, sink } = job;
  try {
    const fixed = workspace.attempt(() => plan(job));
    if (fixed instanceof Refused) throw fixed;
    const files = workspace.edits();
    checkSize(files, sink);
    return { kind: 'codemod', findingId: finding.id, ...fixed, files };
  } catch (error) {
    // A fault in one codemod costs that finding alone.
    const { code, message } =
      error instanceof Refused
        ? error
        : { code: 'internal-error', message: `The codemod failed (${String(error)}). Please report this.` };
    return { kind: 'refusal', findingId: finding.id, code, reason: message };
  }
}

async function addNeighbours(snapshot: Snapshot, opened: readonly OpenFile[]): Promise<void> {
  const groupOf = (path: string) => `${posix.dirname(path)}/*${posix.extname(path)}`;
  const sharing = groupBy(
    opened.filter(({ emitter }) => emitter.sharesFolder),
    ({ file }) => groupOf(file.path),
  );
  const paths = snapshot.files.map(({ path }) => path).filter((path) => sharing.size > 0 && sharing.has(groupOf(path)));
  for (const [path, bytes] of await snapshot.read(paths)) {
    const text = bytes.toString();
    for (const { file } of sharing.get(groupOf(path)) ?? []) if (file.path !== path) file.neighbours.push(text);
  }
}

/** For each finding, the edits that fix it or the reason why there are none. Nothing is written. */
export async function proposeFixes(
  snapshot: Snapshot,
  scan: ScanResult,
  findings: readonly Finding[],
  { signal, onProgress }: RunContext,
): Promise<Proposal[]> {
  const sinksOf = groupBy(scan.sinks, ({ findingId }) => findingId);
  const sinksByPlace = groupBy(scan.sinks, ({ path, weakness }) => `${weakness} ${path}`);
  const wanted = findings.filter(({ confidence }) => confidence === 'high').flatMap(({ id }) => sinksOf.get(id) ?? []);
  const files = new Map<string, OpenFile>();
  for (const [path, bytes] of await snapshot.read([...new Set(wanted.flatMap(pathsOf))])) {
    const opened = await openFile(path, bytes).catch(tooDeep);
    if (opened) files.set(path, opened);
  }
  await addNeighbours(snapshot, [...files.values()]);
  const hasRedirects = wanted.some(({ weakness }) => weakness === 'open-redirect');
  const linked = hasRedirects ? await externalLinkParameters(snapshot) : new Set<string>();

  const proposals: Proposal[] = [];
  for (const finding of findings) {
    const [sink] = sinksOf.get(finding.id) ?? [];
    if (sink) {
      const sinksIn = (path: string) => sinksByPlace.get(`${sink.weakness} ${path}`) ?? [];
      proposals.push(
        propose({ workspace: new Workspace(files), finding, sink, sinksIn, externalLinkParameters: linked }),
      );
    } else {
      proposals.push({
        kind: 'refusal',
        findingId: finding.id,
        code: 'no-sink',
        reason: 'No call that a codemod knows stands at this place. Fix it by hand.',
      });
    }
    if (proposals.length % FINDINGS_BETWEEN_PAUSES > 0) continue;
    onProgress?.({ type: 'phase', phase: 'fix', done: proposals.length, total: findings.length });
    await setImmediate(undefined, { signal });
  }
  return proposals;
}
