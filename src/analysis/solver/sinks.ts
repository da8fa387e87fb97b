import type { Reading, SinkFact } from '../../model/sink-fact.ts';
import type { Site } from '../../model/span.ts';
import type { WeaknessId } from '../../model/weakness-id.ts';
import { HAZARD, isHarmful, type SourceKind, WEAKNESS_HAZARDS } from '../hazards.ts';
import { flatten } from '../lexers/flat.ts';
import { holeHazards } from '../lexers/hole-hazards.ts';
import type { LibraryCall, Operand, SinkModel } from '../library/model.ts';
import { taintIn } from './containers.ts';
import { traceFlow } from './flow-trace.ts';
import { operandAt } from './library-calls.ts';
import { misusesLocalInput } from './local-input.ts';
import { type HoleDetail, unfold } from './readings.ts';
import { type Entry, here, type Run } from './run.ts';
import { stringified } from './strings.ts';
import { history, isLocal, liveHazards, type Position, type Taint } from './taint.ts';
import { type Code, stringIn } from './values.ts';

const MAX_READINGS = 64;
const MAX_PLAIN_VISITS = 6;
const MAX_VISITS = 60;
const GRAVEST = 7;
const SHOWS_TEXT = new Set<WeaknessId>(['xss', 'log-injection', 'error-exposure', 'escaping-disabled']);
/** Nearly every function logs something, and a constant that it is given makes no difference to that. */
const INCIDENTAL = HAZARD.newline | HAZARD.errorDetail | HAZARD.credential;

/** All that has been seen to reach one sink call. */
export interface SinkRecord {
  fact: Omit<SinkFact, 'id' | 'unexplained' | 'findingId'>;
  byNameAlone: boolean;
  /** From the source to the last step before the sink. Empty for a setting. */
  flow: Site[] | undefined;
  /** The request handler in which the flow was found. */
  handler: Code | undefined;
  /** Equal for sinks that are given one and the same dangerous value. It can be a secret's own text. */
  valueKey: string | undefined;
  /** Equal for sinks that one field of one request reaches. */
  originKey: string | undefined;
  /** The sink is neither in the request's handler nor in a function during which the request was read. */
  isRemote: boolean;
  /** The flow has hundreds of steps, of which `flow` shows the first and the last few. */
  isAbridged: boolean;
  /** All that reaches it has met a check or an escaper that could not be proved. */
  isDefended: boolean;
  /** What reaches it comes from a file, a setting or a prompt, and not from a request. */
  isLocalInput: boolean;
  /** A string is built for it from values of unknown origin. */
  suspicious: boolean;
  /** As its model says. */
  showsStored?: boolean;
  /** Each value of unknown origin, with the run that met it if only one handler did. */
  unexplained: Map<string, Site & { metBy?: Pick<Entry, 'handler' | 'start'> }>;
  /** How much the calls behind `unexplained` say: 2 if outside data reached the argument, 1 if it was near. */
  relevance: number;
  shapes: Set<string>;
  visits: number;
}

export function newRecord(fact: SinkRecord['fact'], byNameAlone: boolean): SinkRecord {
  return {
    fact,
    byNameAlone,
    flow: undefined,
    handler: undefined,
    valueKey: undefined,
    originKey: undefined,
    isRemote: false,
    isAbridged: false,
    isDefended: false,
    isLocalInput: false,
    suspicious: false,
    unexplained: new Map(),
    relevance: 0,
    shapes: new Set(),
    visits: 0,
  };
}

function keyOf({ path, start, end }: Site, { weakness }: SinkModel, operand?: Operand): string {
  return `${path}:${start}:${end}:${operand?.at.start}:${weakness}`;
}

function noteSetting(run: Run, record: SinkRecord): void {
  record.fact.dangerous = true;
  record.flow ??= [];
  record.handler ??= run.entry.handler;
}

function blameSource(run: Run, sink: SinkModel, operand: Operand): void {
  const taint = taintIn(run, operand.value);
  const hazards = sink.hazards ?? WEAKNESS_HAZARDS[sink.weakness] ?? 0;
  if (!taint || (liveHazards(taint, run.state.known) & hazards) === 0) return;
  const source = history(taint, hazards, run.state.known)[0]?.at;
  const record = source && run.sinks.get(keyOf(source, sink));
  if (record) noteSetting(run, record);
}

function recordFor(call: LibraryCall, api: string, sink: SinkModel, operand: Operand | undefined): SinkRecord {
  const { run, at } = call;
  const { path } = run.scope;
  const key = keyOf(here(run, at), sink, operand);
  const byNameAlone = api.startsWith('*');
  const record = run.sinks.get(key);
  if (record && record.byNameAlone === byNameAlone) {
    // Two drivers behind one call leave no certain way to pass parameters.
    const { fact } = record;
    const differs =
      fact.convention !== sink.convention && JSON.stringify(fact.convention) !== JSON.stringify(sink.convention);
    if (differs && sink.dependsOnCall && !fact.dangerous) fact.convention = sink.convention;
    else if (differs && (!sink.dependsOnCall || operand?.value.taint)) fact.convention = undefined;
    return record;
  }
  if (record && byNameAlone) return record;
  const { node, symbol } = run.frame;
  const fact: SinkRecord['fact'] = {
    path,
    start: at.start,
    end: at.end,
    weakness: sink.weakness,
    api,
    convention: sink.convention,
    symbol,
    scope: { start: node.start, end: node.end },
    argument: operand && { start: operand.at.start, end: operand.at.end },
    readings: [],
    truncated: false,
    dangerous: false,
  };
  const created: SinkRecord = record
    ? { ...record, byNameAlone, fact: { ...record.fact, api, convention: sink.convention } }
    : newRecord(fact, byNameAlone);
  run.sinks.set(key, created);
  return created;
}

function keepReading(record: SinkRecord, reading: Reading): void {
  const shape = reading.map((piece) =>
    piece.kind === 'literal' ? piece.text : `\0${piece.state}${piece.via.at(-1)?.start}`,
  );
  const key = shape.join('\u0001');
  if (record.shapes.has(key)) return;
  const isDangerous = reading.some((piece) => piece.kind === 'hole' && piece.state === 'dangerous');
  if (record.shapes.size >= MAX_READINGS * (isDangerous ? 2 : 1)) {
    record.fact.truncated = true;
    return;
  }
  record.shapes.add(key);
  record.fact.readings.push(reading);
}

/** The request's field that a value was made from, as far as it has a name. */
function originOf(run: Run, steps: readonly Taint[]): string {
  const [source] = steps;
  const field = steps.find(({ key }) => key.startsWith(`${source?.key}.`)) ?? source;
  return `${run.entry.start} ${field?.key}`;
}

/** A record shows the gravest of the flows that reach its sink. */
function gravityOf({ isDefended, isLocalInput, handler }: Pick<SinkRecord, 'isDefended' | 'isLocalInput' | 'handler'>) {
  return (isDefended ? 0 : 4) + (isLocalInput ? 0 : 2) + (handler ? 1 : 0);
}

function isDuringCall(position: Position | undefined, call: Position | undefined): boolean {
  return position !== undefined && (position.caller === call || isDuringCall(position.caller, call));
}

function localSourceOf(run: Run, { taint }: HoleDetail, hazards: number): SourceKind | undefined {
  const source = taint && history(taint, hazards, run.state.known)[0]?.source;
  return source === 'local' || source === 'typed' ? source : undefined;
}

function noteDanger(run: Run, record: SinkRecord, detail: HoleDetail, hazards: number, operand: Operand): void {
  const { handler, doubted } = run.entry;
  const isDefended = [detail.taint, ...detail.outer].some(
    (taint) => (liveHazards(taint, doubted) & detail.live & hazards) === 0,
  );
  const isLocalInput = isLocal(detail.taint);
  if (record.flow && gravityOf({ isDefended, isLocalInput, handler }) <= gravityOf(record)) return;
  record.fact.dangerous = true;
  record.isDefended = isDefended;
  record.isLocalInput = isLocalInput;
  record.flow = traceFlow(run, detail, hazards, here(run, operand.at));
  const steps = detail.taint ? history(detail.taint, hazards, run.state.known) : [];
  // A history that was too long to keep has no source left.
  record.isAbridged = steps.length > 0 && steps[0]?.source === undefined;
  record.isRemote = run.frame.node !== handler?.node && !isDuringCall(steps[0]?.at, run.frame.caller);
  record.originKey = originOf(run, steps);
  record.handler = handler;
  record.valueKey = operand.value.taint?.key;
  const fromArchive = ((detail.taint?.carried ?? 0) & HAZARD.archiveEntry) !== 0;
  if (fromArchive && record.fact.weakness === 'path-traversal') record.fact.weakness = 'zip-slip';
}

function noteUnexplained({ entry }: Run, { unexplained }: SinkRecord, { path, start, end }: Site): void {
  const key = `${path}:${start}:${end}`;
  const isShared = unexplained.has(key) && unexplained.get(key)?.metBy?.handler !== entry.handler;
  const metBy = isShared ? undefined : { handler: entry.handler, start: entry.start };
  unexplained.set(key, { path, start, end, metBy });
}

/** A handler runs again when stored data turns out to be outside data, which it had taken for an unknown value. */
function forgetEarlierRun({ entry }: Run, { unexplained }: SinkRecord): void {
  if (entry.request?.handler.rerun === undefined) return;
  for (const [key, { metBy }] of unexplained)
    if (metBy && metBy.handler === entry.handler && metBy.start !== entry.start) unexplained.delete(key);
}

function observeFlow(run: Run, record: SinkRecord, sink: SinkModel, operand: Operand): void {
  const keepsStructure = ((sink.hazards ?? WEAKNESS_HAZARDS[sink.weakness] ?? 0) & HAZARD.structure) !== 0;
  const { readings, details, truncated } = unfold(
    run,
    keepsStructure ? operand.value : stringified(run, operand.value),
  );
  record.fact.truncated ||= truncated;
  record.showsStored ||= sink.showsStored;
  const relevance = [...details.values()].some(({ taint }) => taint && !isLocal(taint)) ? 2 : Number(run.entry.exposed);
  if (relevance > record.relevance) record.unexplained.clear();
  forgetEarlierRun(run, record);
  record.relevance = Math.max(record.relevance, relevance);

  for (const shared of readings) {
    const flat = flatten(shared);
    const needs = sink.hazards === undefined && flat.holes.length > 0 ? holeHazards(sink.weakness, flat) : [];
    let index = 0;
    const reading = shared.map((piece) => {
      const detail = piece.kind === 'hole' ? details.get(piece) : undefined;
      if (!detail || piece.kind !== 'hole') return piece;
      const offset = flat.holes[index]?.offset;
      const hazards = sink.hazards ?? needs[index] ?? 0;
      index++;
      const isLive = isHarmful(detail.live, hazards);
      const local = isLive ? localSourceOf(run, detail, hazards) : undefined;
      if (isLive && (!local || misusesLocalInput(sink.weakness, local, flat.text.slice(0, offset)))) {
        noteDanger(run, record, detail, hazards, operand);
        return { ...piece, state: 'dangerous' as const };
      }
      // Local input is followed only to where it is a flaw. Elsewhere nothing is known of it.
      const isExplained = !isLive && detail.taint && (!isLocal(detail.taint) || (detail.taint.carried & hazards) !== 0);
      if (isExplained || !isHarmful(~detail.cleared, hazards)) return { ...piece, state: 'neutralised' as const };
      if (relevance === record.relevance) noteUnexplained(run, record, piece.via.at(-1) ?? here(run, operand.at));
      record.suspicious ||= shared.length > 1;
      return piece;
    });
    keepReading(record, reading);
  }
}

/** A shared page or logger is reached by every request. Its later visits matter only if they could make it a flaw. */
function isFamiliar(run: Run, record: SinkRecord, { value }: Operand): boolean {
  if (!SHOWS_TEXT.has(record.fact.weakness)) return false;
  if (++record.visits <= MAX_PLAIN_VISITS) return false;
  const live = liveHazards(taintIn(run, value), run.state.known);
  if ((live & (WEAKNESS_HAZARDS[record.fact.weakness] ?? HAZARD.htmlText)) === 0) return true;
  const isSettled = record.visits > MAX_VISITS && record.fact.dangerous && gravityOf(record) === GRAVEST;
  record.fact.truncated ||= isSettled;
  return isSettled;
}

/** Notes what reaches a sink on the current path. */
export function observeSink(call: LibraryCall, api: string, sink: SinkModel): void {
  if (sink.when && !sink.when(call)) return;
  const operand = typeof sink.at === 'function' ? sink.at(call) : sink.at && operandAt(call, sink.at);
  const isSetting = sink.setting === true || (sink.hazards ?? WEAKNESS_HAZARDS[sink.weakness]) === undefined;
  const isSafe = sink.safe === true || sink.safe?.(call) === true;
  if (sink.at && !operand && !isSetting && !isSafe) return;
  const { run } = call;
  if (sink.blamesSource) return operand && blameSource(run, sink, operand);
  const record = recordFor(call, api, sink, operand);
  run.entry.effective ||= isSetting || ((sink.hazards ?? WEAKNESS_HAZARDS[sink.weakness] ?? 0) & ~INCIDENTAL) !== 0;
  if (isSafe) return;
  if (sink.madeAt && !record.fact.dangerous) record.fact.madeAt = sink.madeAt(call);
  if (!isSetting)
    return operand && !isFamiliar(run, record, operand) ? observeFlow(run, record, sink, operand) : undefined;
  noteSetting(run, record);
  record.valueKey ??= stringIn(operand?.value);
}
