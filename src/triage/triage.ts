import type { Finding } from '../model/finding.ts';
import type { Proposal } from '../model/proposal.ts';
import type { TrackedItem, TriagedFinding } from '../model/triage-plan.ts';
import type { Signals } from '../model/triage-signals.ts';
import { decide } from './decide.ts';
import { buildFixList } from './fix-list.ts';
import { changeFor } from './group.ts';
import { rankFindings, whyClosed } from './rank.ts';

export interface TriageInput {
  findings: readonly Finding[];
  proposals?: readonly Proposal[];
  /** By finding id. */
  signals?: ReadonlyMap<string, Signals>;
  /** The rules that the user trusts an agent with. */
  agentRules?: readonly string[];
  /** The project's items as the last run, and people since, left them. */
  earlierItems?: readonly TrackedItem[];
}

/** Makes the board and the fix list together, so that they always agree. */
export function triage(input: TriageInput): { findings: TriagedFinding[]; fixItems: TrackedItem[] } {
  const { signals, agentRules = [], earlierItems = [] } = input;
  const proposals = new Map(input.proposals?.map((proposal) => [proposal.findingId, proposal]));

  const board = rankFindings(input.findings, signals).map((ranked) => {
    const change = changeFor(ranked, signals?.get(ranked.id) ?? {});
    const finding: TriagedFinding = { ...ranked, ...decide(ranked, change, proposals.get(ranked.id), agentRules) };
    return { finding, change };
  });
  const fixList = buildFixList(
    board.filter(({ finding }) => !whyClosed(finding)),
    earlierItems,
  );
  for (const { item, members } of fixList) {
    for (const member of members) member.fixItemId = item.id;
  }
  return { findings: board.map(({ finding }) => finding), fixItems: fixList.map(({ item }) => item) };
}
