import type { Site, Span } from '../model/span.ts';
import type { Places } from './places.ts';

/** A `caulk-ignore: reason` comment. */
export interface Ignore extends Span {
  reason: string;
}

const MARKER = /\bcaulk-ignore:[ \t]*(.{0,500})/;
const COMMENT_END = /\*[/@]|\?>|-->|-{0,2}(?:%>|[#}]\})/;

export function ignoresIn(text: string, comments: readonly Span[]): Ignore[] {
  return (text.includes('caulk-ignore') ? comments : []).flatMap(({ start, end }) => {
    const reason = MARKER.exec(text.slice(start, end))?.[1]?.split(COMMENT_END)[0]?.trim();
    return reason ? [{ start, end, reason }] : [];
  });
}

/** For each line that a comment speaks for, its reason: its own line, and the next if it stands alone. */
function reasonsByLine(path: string, ignores: readonly Ignore[], places: Places) {
  const own = new Map<number, string>();
  const below = new Map<number, string>();
  for (const { start, end, reason } of ignores) {
    const { line, column, endLine } = places.place({ path, start, end });
    own.set(line, reason);
    const before = places.source(path).slice(start - column + 1, start);
    // In JSX, a comment that stands alone still needs its braces.
    if (/^\s*\{?$/.test(before)) below.set(endLine + 1, reason);
  }
  return { own, below };
}

/** Tells why a sink is suppressed: by a comment on its first or last line, or alone on the line above. */
export function suppressionsIn(ignoresOf: (path: string) => readonly Ignore[], places: Places) {
  const byPath = new Map<string, ReturnType<typeof reasonsByLine>>();
  return (sink: Site): string | undefined => {
    const { path, line, endLine } = places.place(sink);
    const reasons = byPath.get(path) ?? reasonsByLine(path, ignoresOf(path), places);
    byPath.set(path, reasons);
    return reasons.own.get(line) ?? reasons.own.get(endLine) ?? reasons.below.get(line);
  };
}
