import { WEAKNESSES } from '../model/catalogue.ts';
import type { Finding } from '../model/finding.ts';
import { groupBy } from '../model/group-by.ts';
import type { Refusal } from '../model/proposal.ts';
import type { SinkFact } from '../model/sink-fact.ts';
import type { Snapshot } from '../model/snapshot.ts';
import type { WeaknessId } from '../model/weakness-id.ts';
import { indexLines } from '../text/line-index.ts';

/** The call that a finding is about, as a codemod is to see it. */
export interface Target {
  sink: SinkFact;
  /** What a fix could break, whatever it is. */
  risk?: string;
}

/** Weaknesses whose cure the gate can recognise on a value of unknown origin. */
const CURABLE_UNSEEN: ReadonlySet<WeaknessId> = new Set([
  'sql-injection',
  'command-injection',
  'xss',
  'ldap-injection',
  'xpath-injection',
  'regex-injection',
]);

/** With no source known, any value that is not known to be harmless may be the dangerous one. */
function suspected(sink: SinkFact): Target {
  const readings = sink.readings.map((reading) =>
    reading.map((piece) =>
      piece.kind === 'hole' && piece.state === 'unexplained'
        ? { ...piece, state: 'dangerous' as const, raw: true }
        : piece,
    ),
  );
  const risk =
    'The value’s origin is not known. If the program puts syntax of its own in it, that will now be read as text.';
  return { sink: { ...sink, readings }, risk: sink.weakness === 'sql-injection' ? undefined : risk };
}

function targetOf(finding: Finding, sink: SinkFact | undefined): Target | Refusal {
  const refusal = (code: string, reason: string): Refusal => ({ kind: 'refusal', findingId: finding.id, code, reason });
  if (!sink) return refusal('no-sink', 'No call that a codemod knows stands at this place. Fix it by hand.');
  if (sink.api.startsWith('*')) {
    return refusal(
      'unresolved-api',
      'The call matches by its name alone, so it is not known which library it belongs to. Fix it by hand, or declare its type.',
    );
  }
  if (sink.dangerous || sink.convention?.escaped) return { sink };
  if (sink.unexplained.length === 0)
    return refusal('already-safe', 'Only constants and checked values reach the call, so there is nothing to change.');
  return CURABLE_UNSEEN.has(sink.weakness)
    ? suspected(sink)
    : refusal('no-flow', 'No outside data is known to reach the call. Check where its values come from.');
}

/** The target of each finding. Whoever found it, a CWE and a line that match a sink are enough. */
export async function targetsOf(
  snapshot: Snapshot,
  sinks: readonly SinkFact[],
  findings: readonly Finding[],
): Promise<(Target | Refusal)[]> {
  const byFinding = groupBy(sinks, ({ findingId }) => findingId);
  const byPath = groupBy(sinks, ({ path }) => path);
  const foreign = findings.flatMap(({ id, path }) =>
    !byFinding.has(id) && path !== undefined && byPath.has(path) ? path : [],
  );
  const lines = new Map(
    [...(await snapshot.read([...new Set(foreign)]))].map(([path, bytes]) => [path, indexLines(bytes.toString())]),
  );

  const sinkAt = ({ path = '', line = 0, cwes }: Finding) => {
    const covers = ({ start, end }: { start: number; end: number }) => {
      const index = lines.get(path);
      return index !== undefined && index.position(start).line <= line && line <= index.position(end).line;
    };
    const kin = (byPath.get(path) ?? []).filter(({ weakness }) =>
      WEAKNESSES[weakness].cwes.some((cwe) => cwes.includes(cwe)),
    );
    // Some tools point at the line that builds the string.
    const buildsThere = ({ readings }: SinkFact) =>
      readings.flat().some(({ via }) => via.some((splice) => splice.path === path && covers(splice)));
    const matches = kin.some(covers) ? kin.filter(covers) : kin.filter(buildsThere);
    return (
      matches.find(({ dangerous }) => dangerous) ??
      matches.find(({ unexplained }) => unexplained.length > 0) ??
      matches[0]
    );
  };
  return findings.map((finding) => targetOf(finding, byFinding.get(finding.id)?.[0] ?? sinkAt(finding)));
}
