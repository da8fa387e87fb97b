import type { TrackedItem, TriagedFinding } from '../model/triage-plan.ts';
import { isFinished } from '../model/triage-terms.ts';
import { sha256 } from '../text/hash.ts';
import type { Change } from './group.ts';
import { compareText } from './rank.ts';

export interface OpenFinding {
  finding: TriagedFinding;
  change: Change;
}

interface Draft {
  item: TrackedItem;
  /** Best first. */
  members: TriagedFinding[];
}

const WITHOUT_FINDINGS = {
  score: 0,
  tier: 'Track',
  decision: 'HUMAN_REVIEW',
  decisionReason: 'None of its findings is open',
  stillDetected: false,
} as const;

/** Sorts the board's open findings into items, carrying on those of `earlier` runs. Each comes with its members. */
export function buildFixList(board: readonly OpenFinding[], earlier: readonly TrackedItem[]): Draft[] {
  const drafts = new Map<string, Draft>();
  const openByGroup = new Map<string, Draft>();
  const finishedByFinding = new Map<string, Draft>();
  for (const item of earlier.filter(({ touched }) => touched).sort((a, b) => compareText(a.id, b.id))) {
    const draft = { item, members: [] };
    drafts.set(item.id, draft);
    if (isFinished(item.status)) for (const id of item.findingIds) finishedByFinding.set(id, draft);
    else openByGroup.set(item.groupId, draft);
  }
  const untouchedIds = new Map(earlier.filter(({ touched }) => !touched).map(({ groupId, id }) => [groupId, id]));

  for (const { finding, change } of board) {
    const groupId = shortHash(change.key);
    let draft = finishedByFinding.get(finding.id) ?? openByGroup.get(groupId);
    if (!draft) {
      const id = untouchedIds.get(groupId) ?? freeId(groupId, drafts);
      const { title, type } = change;
      draft = {
        item: { ...WITHOUT_FINDINGS, id, groupId, title, type, status: 'pending', touched: false, findingIds: [] },
        members: [],
      };
      drafts.set(id, draft);
      openByGroup.set(groupId, draft);
    }
    draft.members.push(finding);
  }

  const positions = new Map(board.map(({ finding }, position) => [finding, position]));
  return [...drafts.values()]
    .map(({ members, item }) => ({
      item: { ...item, ...fromMembers(item, members) },
      members,
      combinedRisk: 1 - members.reduce((spared, { risk }) => spared * (1 - risk), 1),
      position: (members[0] && positions.get(members[0])) ?? board.length,
    }))
    .sort((a, b) => b.item.score - a.item.score || b.combinedRisk - a.combinedRisk || a.position - b.position);
}

function fromMembers({ status, findingIds }: TrackedItem, members: readonly TriagedFinding[]): Partial<TrackedItem> {
  const [best] = members;
  if (!best) return WITHOUT_FINDINGS;
  const { decision, decisionReason } = members.find((member) => member.decision === 'AUTO_FIX') ?? best;
  const live = members.map(({ id }) => id);
  return {
    score: best.score,
    tier: best.tier,
    decision,
    decisionReason,
    // A finished item goes on covering what it held, in case that comes back.
    findingIds: isFinished(status) ? [...new Set([...live, ...findingIds])] : live,
    stillDetected: status === 'resolved',
  };
}

/** A group's first item has the group's id. Those that follow a finished one count on from there. */
function freeId(groupId: string, taken: ReadonlyMap<string, unknown>): string {
  let id = groupId;
  while (taken.has(id)) id = shortHash([id]);
  return id;
}

function shortHash(key: Change['key']): string {
  return sha256(JSON.stringify(key)).slice(0, 16);
}
