import { styleText } from 'node:util';
import { displayWidth, inert, shellWord, wrap } from '../../text/terminal.ts';

export type Style = Parameters<typeof styleText>[0];

export interface Screen {
  width: number;
  /** Takes text that is already inert. */
  paint: (style: Style, text: string) => string;
}

const WIDTH = { least: 40, most: 120, unknown: 100 };

/** How to draw for a stream, or for a file when there is none. */
export function screenOf(stream?: NodeJS.WriteStream): Screen {
  const { NO_COLOR, FORCE_COLOR, TERM, COLUMNS } = process.env;
  const isWanted = FORCE_COLOR ? !['0', 'false'].includes(FORCE_COLOR) : stream?.isTTY && TERM !== 'dumb';
  const isColoured = stream && isWanted && !NO_COLOR;
  return {
    width: Math.min(Math.max(stream?.columns || Number(COLUMNS) || WIDTH.unknown, WIDTH.least), WIDTH.most),
    paint: (style, text) => (isColoured && text ? styleText(style, text, { validateStream: false }) : text),
  };
}

/** Any text, made inert and wrapped. Later lines hang under the first one's text, past `lead`. */
export function paragraph(screen: Screen, text: string, lead = '', leadStyle?: Style): string[] {
  const indent = displayWidth(lead);
  return wrap(inert(text), screen.width - indent).map((line, index) => {
    if (index > 0) return ' '.repeat(indent) + line;
    return (leadStyle ? screen.paint(leadStyle, lead) : lead) + line;
  });
}

const LABEL_WIDTH = 11;

/** A line of a summary. */
export function labelled(screen: Screen, label: string, text: string, style: Style = 'bold'): string[] {
  return paragraph(screen, text, label.padEnd(LABEL_WIDTH), style);
}

export interface NextStep {
  purpose: string;
  command: readonly string[];
}

/** Commands are never wrapped, so that they can be copied. */
export function nextSteps(screen: Screen, steps: readonly NextStep[]): string[] {
  return steps.flatMap(({ purpose, command }, index) => [
    ...labelled(screen, index === 0 ? 'Next' : '', `${purpose}:`),
    ' '.repeat(LABEL_WIDTH + 2) + screen.paint('cyan', inert(command.map(shellWord).join(' '))),
  ]);
}

/** `blocks` under a heading, or nothing when they are all empty. */
export function section({ paint, width }: Screen, title: string, blocks: readonly string[][]): string[][] {
  if (blocks.every((lines) => lines.length === 0)) return [];
  return [[`${paint('bold', title)} ${paint('dim', '─'.repeat(width - title.length - 1))}`], ...blocks];
}

/** Joins blocks of lines, with a blank line between those that are not empty. */
export function page(blocks: readonly (readonly string[])[]): string {
  return blocks
    .filter((lines) => lines.length > 0)
    .map((lines) => `${lines.join('\n')}\n`)
    .join('\n');
}

export function plural(count: number, noun: string, nouns = `${noun}s`): string {
  return `${String(count).replace(/\B(?=(?:\d{3})+$)/g, ',')} ${count === 1 ? noun : nouns}`;
}
