import type { Check, Gate, Grade } from '../../model/gate.ts';
import { findingBlocks, type Note, noteLines, shortId } from './findings.ts';
import { labelled, page, type Screen, type Style, section } from './screen.ts';

const GRADE_STYLES: Record<Grade, Style> = {
  A: ['bold', 'green'],
  B: ['bold', 'green'],
  C: ['bold', 'yellow'],
  D: ['bold', 'red'],
  F: ['bold', 'red'],
};

const CHECK_TONES: Record<Check['status'], Note['tone']> = { passed: 'good', 'not-run': 'open', failed: 'bad' };

export function gateView(screen: Screen, gate: Gate): string {
  const reasons = new Map(gate.rulings.map(({ findingId, reason }) => [findingId, reason]));
  const resolved = gate.resolved.map((finding) => ({
    finding,
    note: { tone: 'good' as const, text: reasons.get(finding.id) ?? 'Resolved' },
  }));
  const resolvedIds = new Set(gate.resolved.map(({ id }) => id));
  const doubts = [
    ...gate.rulings
      .filter(({ findingId }) => !resolvedIds.has(findingId))
      .map(({ findingId, status, reason }) => `${shortId(findingId)} ${status}: ${reason}`),
    ...gate.unparsable.map((path) => `${path} has new syntax errors.`),
    ...gate.unanalysed.map((path) => `${path} was not fully analysed.`),
  ];
  return page([
    ...section(
      screen,
      'Added',
      findingBlocks(
        screen,
        gate.regressions.map((finding) => ({ finding })),
      ),
    ),
    ...section(screen, 'Resolved', findingBlocks(screen, resolved, 0)),
    ...section(screen, 'In doubt', [doubts.flatMap((text) => noteLines(screen, { tone: 'bad', text }))]),
    ...section(screen, 'Checks', [gate.checks.flatMap((check) => checkLines(screen, check))]),
    gradeLines(screen, gate),
  ]);
}

function checkLines(screen: Screen, { name, status, detail }: Check): string[] {
  const text = `${name}${status === 'not-run' ? ' (not run)' : ''}: ${detail}`;
  return noteLines(screen, { tone: CHECK_TONES[status], text });
}

export function gradeLines(screen: Screen, { grade, bottomLine }: Gate): string[] {
  return labelled(screen, `Grade ${grade}`, bottomLine, GRADE_STYLES[grade]);
}
