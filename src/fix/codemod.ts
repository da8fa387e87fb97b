import type { Fixed } from '../edits/emitter.ts';
import { Refused, refuse } from '../edits/refused.ts';
import { grammarOf } from '../languages/registry.ts';
import { WEAKNESSES } from '../model/catalogue.ts';
import { groupBy } from '../model/group-by.ts';
import type { Proposal, TextEdit } from '../model/proposal.ts';
import type { Reading, SinkFact } from '../model/sink-fact.ts';
import { checkPageEdits } from './java-pages.ts';
import { functionOf } from './local-flow.ts';
import type { Job } from './planner.ts';
import { PLANNERS } from './planners.ts';
import { refuseRandomFallback } from './random-fallback.ts';

const DEFAULT_MAX_LINES = 25;

/** Each line that is edited counts once, however many edits it takes, and so does each new line that is not blank. */
function changedLines(text: string, edits: readonly TextEdit[]): number {
  const lines = new Set<string | number>();
  for (const edit of edits) {
    if (edit.start < edit.end || !edit.text.includes('\n')) lines.add(text.lastIndexOf('\n', edit.start - 1));
    else
      for (const [index, line] of edit.text.split('\n').entries())
        if (line.trim()) lines.add(`${edit.start} ${index} ${edit.text}`);
  }
  return lines.size;
}

function checkSize({ workspace, sink }: Job): void {
  const cap = grammarOf(sink.path)?.language.maxFixLines ?? DEFAULT_MAX_LINES;
  const counts = workspace.edits().map(({ path, edits }) => changedLines(workspace.open(path).file.text, edits));
  const lines = counts.reduce((a, b) => a + b, 0);
  if (lines === 0) refuse('no-codemod', 'No change that is certain to be right was found. Fix it by hand.');
  if (lines > cap)
    refuse('too-large', `The fix would change more than ${cap} lines. Split the function and run again.`);
}

/** Makes the edits for a sink, or none at all. */
function attempt(job: Job): Fixed | Refused {
  const { workspace, finding, sink } = job;
  const write = () => {
    if (typeof sink.convention?.byHand === 'string') refuse('no-codemod', `${sink.convention.byHand} Fix it by hand.`);
    if (sink.weakness === 'weak-random') refuseRandomFallback(job);
    const fixer = workspace.open(sink.path).emitter.calls?.[sink.weakness];
    const made = sink.madeAt && { draft: workspace.draft(sink.madeAt.path), node: workspace.node(sink.madeAt) };
    const fixed =
      fixer?.({ draft: workspace.draft(sink.path), finding, sink, node: workspace.node(sink), made }) ??
      PLANNERS[sink.weakness]?.(job);
    return fixed ?? refuse('no-codemod', `No codemod covers this. ${WEAKNESSES[sink.weakness].lesson.fix}`);
  };
  return workspace.attempt(() => {
    const fixed = workspace.attempt(write);
    if (fixed instanceof Refused) throw fixed;
    checkSize(job);
    const risks = workspace.edits().map(({ path, edits }) => checkPageEdits(workspace.open(path).file, edits));
    return { ...fixed, risk: fixed.risk ?? risks.find(Boolean) };
  });
}

/** The sink as each function that builds a dangerous string for it sees it, by that function's name. */
function sinkByBuilder({ workspace, sink }: Job): Map<string, SinkFact> {
  const builderOf = (reading: Reading) => {
    const splice = reading.find((piece) => piece.kind === 'hole' && piece.state === 'dangerous')?.via[0];
    if (!splice) return undefined;
    const { file } = workspace.open(splice.path);
    const [node] = file.nodesAt(splice);
    const owner = node ? functionOf(file, node) : file.root;
    const line = file.text.slice(0, owner.start).split('\n').length;
    return `${splice.path}:${line}`;
  };
  const isHarmless = (reading: Reading) =>
    reading.every((piece) => piece.kind !== 'hole' || piece.state !== 'dangerous');
  const harmless = sink.readings.filter(isHarmless);
  const builders = groupBy(sink.readings, (reading) =>
    isHarmless(reading) ? undefined : (builderOf(reading) ?? sink.path),
  );
  return new Map([...builders].map(([name, readings]) => [name, { ...sink, readings: [...readings, ...harmless] }]));
}

/** Where several functions pass strings to one call, fixes those that can be fixed and lists the others. */
function fixSome(job: Job): (Fixed & { remaining?: string[] }) | undefined {
  const builders = job.workspace.attempt(() => sinkByBuilder(job));
  if (builders instanceof Refused || builders.size < 2) return undefined;
  const results = [...builders].map(([name, sink]) => ({ name, result: attempt({ ...job, sink }) }));
  const done = results.flatMap(({ result }) => (result instanceof Refused ? [] : result));
  const remaining = results.flatMap(({ name, result }) =>
    result instanceof Refused ? `${name}: ${result.message}` : [],
  );
  if (done.length === 0) return undefined;
  return {
    summary: [...new Set(done.map(({ summary }) => summary))].join('; '),
    risk: done.find(({ risk }) => risk)?.risk,
    remaining: remaining.length > 0 ? remaining : undefined,
  };
}

/** The edits that fix one finding, or the reason why there are none. */
export function codemodFor(job: Job): Proposal {
  const findingId = job.finding.id;
  try {
    const whole = attempt(job);
    if (!(whole instanceof Refused)) return { kind: 'codemod', findingId, ...whole, files: job.workspace.edits() };
    const some = fixSome(job);
    if (some) return { kind: 'codemod', findingId, ...some, files: job.workspace.edits() };
    return { kind: 'refusal', findingId, code: whole.code, reason: whole.message };
  } catch (error) {
    // A fault in one codemod costs that finding alone.
    return {
      kind: 'refusal',
      findingId,
      code: 'internal-error',
      reason: `The codemod failed (${String(error)}). Please report this.`,
    };
  }
}
