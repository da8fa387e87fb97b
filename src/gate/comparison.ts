import type { Finding } from '../model/finding.ts';
import { groupBy } from '../model/group-by.ts';
import type { SinkFact } from '../model/sink-fact.ts';
import { type Change, readChange, type Scanned } from './change.ts';
import { pairSinks, type SinkPair } from './sink-pairs.ts';

/** Two scans, paired through the diff between what they read. */
export interface Comparison {
  base: Scanned;
  head: Scanned;
  change: Change;
  /** By the id of a finding of the base. */
  sinksOf: Map<string, SinkFact[]>;
  pairs: Map<SinkFact, SinkPair>;
  /** By the id of a finding of the base: what it is in the head. Absent when it is gone. */
  successors: Map<string, Finding[]>;
  /** The findings of the head that the base does not have. One that moved, or was reworded or partly fixed, is not new. */
  added: Finding[];
}

export async function compareScans(base: Scanned, head: Scanned): Promise<Comparison> {
  const change = await readChange(base, head);
  const pairs = pairSinks(base.scan.sinks, head.scan.sinks, change);
  const sinksOf = groupBy(base.scan.sinks, ({ findingId }) => findingId);
  const inHead = new Map(head.scan.findings.map((finding) => [finding.id, finding]));

  const successors = new Map<string, Finding[]>();
  for (const { id } of base.scan.findings) {
    // Among identical sinks an id is only an ordinal, so it decides only for a finding that has no sink.
    const ids = sinksOf.get(id)?.flatMap((sink) => pairs.get(sink)?.head.findingId ?? []) ?? [id];
    const now = [...new Set(ids)].flatMap((headId) => inHead.get(headId) ?? []);
    if (now.length > 0) successors.set(id, now);
  }
  const known = new Set([...successors.values()].flat());
  const added = head.scan.findings.filter((finding) => !known.has(finding));
  return { base, head, change, sinksOf, pairs, successors, added };
}
