import type { Decision, FixItem, TriagePlan } from '../../model/triage-plan.ts';
import { isFinished } from '../../model/triage-terms.ts';
import { findingBlocks, type Note, shortId, TONES } from './findings.ts';
import type { Hints } from './scan.ts';
import { labelled, nextSteps, page, paragraph, plural, type Screen, section } from './screen.ts';
import { foundLines, tally } from './summary.ts';

export function triageView(
  screen: Screen,
  plan: TriagePlan,
  { args, canBranch }: Hints & { canBranch: boolean },
): string {
  const board = plan.findings
    .filter(({ fixItemId }) => fixItemId !== undefined)
    .map((finding) => ({ finding, note: noteOf(finding) }));
  const items = plan.fixItems.filter(({ status, stillDetected }) => stillDetected || !isFinished(status));
  const ready = items.filter(({ decision }) => decision === 'AUTO_FIX').length;
  const split = tally([
    ['with a fix ready', ready],
    ['for a person', items.length - ready],
  ]);
  const step = canBranch
    ? { purpose: 'Commit the ready fixes to a new branch', command: ['caulk', 'fix', ...args] }
    : { purpose: 'Write the ready fixes', command: ['caulk', 'fix', ...args, '--write'] };
  return page([
    ...section(screen, 'Priority board', findingBlocks(screen, board)),
    ...section(screen, 'Fix list', [items.flatMap((item) => itemLines(screen, item))]),
    [
      ...foundLines(screen, plan),
      ...(items.length > 0 ? labelled(screen, 'Fix list', `${plural(items.length, 'item')}: ${split}`) : []),
      ...nextSteps(screen, ready > 0 ? [step] : []),
    ],
  ]);
}

function noteOf({ decision, decisionReason }: Decision): Note {
  return decision === 'AUTO_FIX'
    ? { tone: 'good', text: `Fix ready: ${decisionReason}` }
    : { tone: 'open', text: `For a person: ${decisionReason}` };
}

function itemLines(
  screen: Screen,
  { id, title, score, status, stillDetected, findingIds, decision }: FixItem,
): string[] {
  const { mark, style } = TONES[decision === 'AUTO_FIX' ? 'good' : 'open'];
  const remarks = [
    findingIds.length > 1 && plural(findingIds.length, 'finding'),
    status !== 'pending' && status.replace('_', ' '),
    stillDetected && 'still detected',
  ];
  const lead = `${mark} ${String(Math.floor(score)).padStart(3)}  ${shortId(id)}  `;
  return paragraph(screen, [title, ...remarks].filter(Boolean).join(' · '), lead, style);
}
