import type { FileDiff } from '../../model/fix-result.ts';
import { inert } from '../../text/terminal.ts';
import type { Screen, Style } from './screen.ts';

const LINE_STYLES: Partial<Record<string, Style>> = { '+': 'green', '-': 'red', '@': 'cyan', '\\': 'dim' };

/** Lines are not cut to the screen: a reviewer has to see all of a change. */
export function diffLines({ paint }: Screen, { diff }: FileDiff): string[] {
  const lines = diff.replace(/\r?\n$/, '').split(/\r?\n/);
  const firstHunk = lines.findIndex((line) => line.startsWith('@@'));
  return lines.map((line, index) => {
    const style = index < firstHunk ? 'bold' : LINE_STYLES[line.charAt(0)];
    return style ? paint(style, inert(line)) : inert(line);
  });
}
