import type { Proposal } from '../model/proposal.ts';
import type { Decision, RankedFinding } from '../model/triage-plan.ts';
import type { Change } from './group.ts';
import { whyClosed } from './rank.ts';

/** `agentRules` are the rules that the user trusts an agent with. */
export function decide(
  finding: RankedFinding,
  change: Change,
  proposal: Proposal | undefined,
  agentRules: readonly string[],
): Decision {
  const barred = whyClosed(finding) ?? change.needsPerson;
  if (barred) return forReview(barred);
  if (proposal?.kind === 'codemod' && proposal.risk === undefined) {
    return { decision: 'AUTO_FIX', decisionReason: proposal.summary };
  }
  if (agentRules.includes(finding.ruleId)) {
    return { decision: 'AUTO_FIX', decisionReason: `An agent is trusted with ${finding.ruleId}` };
  }
  return forReview((proposal?.kind === 'refusal' ? proposal.reason : proposal?.risk) ?? 'No fixer covers this finding');
}

function forReview(decisionReason: string): Decision {
  return { decision: 'HUMAN_REVIEW', decisionReason };
}
