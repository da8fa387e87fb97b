import type { Finding } from '../model/finding.ts';
import type { Site, Span } from '../model/span.ts';
import { indexLines } from '../text/line-index.ts';
import { mapSpan, survivors } from './alignment.ts';
import type { Change, FileChange } from './change.ts';

/** Whether a call was taken out, and not rewritten: none of its words is left, and no other call stands there. */
export function callWasRemoved(change: Change, call: Site): boolean {
  const file = change.byBasePath.get(call.path);
  if (!file) return false;
  const words = survivors(file.tokens, call).filter(({ start, end }) => /\w/.test(file.before.slice(start, end)));
  return words.length === 0 && !replacement(file, call).includes('(');
}

/** Whether the lines that read the outside data were deleted, with nothing in their place. */
export function sourceWasRemoved(change: Change, { flow }: Finding): boolean {
  const source = flow.find(({ role }) => role === 'source');
  const file = source && change.byBasePath.get(source.path);
  if (!file) return false;
  const lines = indexLines(file.before);
  const span = { start: lines.offset(source.line, source.column), end: lines.offset(source.endLine, source.endColumn) };
  return replacement(file, span).trim() === '';
}

/** Whether a span's lines are all there, in a row, as they were. */
export function isUntouched(change: Change, site: Site): boolean {
  const file = change.byBasePath.get(site.path);
  return !file || replacement(file, site).trim() === file.before.slice(site.start, site.end).trim();
}

function replacement(file: FileChange, span: Span): string {
  const { start, end } = mapSpan(file, file.lines, span);
  return file.after.slice(start, end);
}
