import type { Finding } from '../../model/finding.ts';
import { groupBy } from '../../model/group-by.ts';
import type { Severity } from '../../model/severity.ts';
import type { Rank } from '../../model/triage-plan.ts';
import { displayWidth, inert } from '../../text/terminal.ts';
import { codeFrame } from './code-frame.ts';
import { paragraph, type Screen, type Style } from './screen.ts';

/** What became, or can become, of a finding. */
export interface Note {
  tone: keyof typeof TONES;
  text: string;
}

export interface Entry {
  finding: Finding & Partial<Rank>;
  note?: Note;
}

export const TONES = {
  good: { mark: '✓', style: 'green' },
  open: { mark: '!', style: 'yellow' },
  bad: { mark: '✗', style: 'red' },
} as const;

const SEVERITY_STYLES: Record<Severity, Style> = {
  critical: ['bold', 'magenta'],
  high: ['bold', 'red'],
  medium: ['bold', 'yellow'],
  low: ['bold', 'blue'],
  info: 'dim',
};

const CONFIDENCE = { high: undefined, medium: 'matched by name alone', low: 'no known source' };

/** Later findings are listed without their code, so that the summary is not lost under it. */
const MOST_FRAMES = 20;

/** One block for each finding with a frame, then one for the rest, in which a note that several share stands once. */
export function findingBlocks(screen: Screen, entries: readonly Entry[], frames = MOST_FRAMES): string[][] {
  const framed = entries
    .slice(0, frames)
    .map(({ finding, note }) => [
      headline(screen, finding),
      ...details(screen, finding),
      ...(repeatsFrame(finding) ? [] : paragraph(screen, finding.message, '  ')),
      ...codeFrame(screen, finding.flow, finding.path),
      ...noteLines(screen, note),
    ]);
  const alike = groupBy(entries.slice(frames), ({ finding, note }) =>
    note ? `${finding.ruleId} ${note.text}` : finding.id,
  );
  const listed = [...alike.values()].flatMap((group) => [
    ...group.map(({ finding }) => headline(screen, finding)),
    ...noteLines(screen, group[0]?.note),
  ]);
  return [...framed, listed];
}

/** A setting's message is its title and its code, which the headline and the frame already show. */
function repeatsFrame({ title, message, flow }: Finding): boolean {
  return flow.length > 0 && message.startsWith(`${title}: \``);
}

export function shortId(id: string): string {
  return id.slice(0, 8);
}

function placeOf({ path, line, url }: Finding): string {
  return path ? `${path}${line ? `:${line}` : ''}` : (url ?? '');
}

function headline({ paint, width }: Screen, finding: Finding): string {
  const severity = finding.severity.toUpperCase();
  const title = inert(finding.title);
  const place = inert(placeOf(finding));
  const gap = displayWidth(`${severity} ${title}  ${place}`) > width ? '\n  ' : '  ';
  return `${paint(SEVERITY_STYLES[finding.severity], severity)} ${paint('bold', title)}${gap}${paint('cyan', place)}`;
}

function details(screen: Screen, { id, cwes, route, tier, score, confidence, inTestCode }: Entry['finding']): string[] {
  const facts = [
    score !== undefined && `${tier}, score ${Math.floor(score)}`,
    route && `${route.method} ${route.pattern}`,
    CONFIDENCE[confidence],
    inTestCode && 'test code',
    cwes.length > 0 && `CWE-${cwes[0]}`,
    shortId(id),
  ];
  return paragraph(screen, facts.filter(Boolean).join(' · '), '  ').map((line) => screen.paint('dim', line));
}

export function noteLines(screen: Screen, note: Note | undefined): string[] {
  return note ? paragraph(screen, note.text, `  ${TONES[note.tone].mark} `, TONES[note.tone].style) : [];
}
