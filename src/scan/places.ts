import type { Place } from '../model/finding.ts';
import type { Site } from '../model/span.ts';
import { indexLines, type LineIndex } from '../text/line-index.ts';
import type { SourceFile } from './discover.ts';

/** Turns the solver's offsets into lines and text. */
export interface Places {
  source(path: string): string;
  lines(path: string): LineIndex;
  text(site: Site): string;
  place(site: Site): Place;
}

export function placesIn(files: readonly SourceFile[]): Places {
  const sources = new Map(files.map(({ path, text }) => [path, text]));
  const indexes = new Map<string, LineIndex>();
  const source = (path: string) => sources.get(path) ?? '';
  const lines = (path: string) => {
    const index = indexes.get(path) ?? indexLines(source(path));
    indexes.set(path, index);
    return index;
  };
  return {
    source,
    lines,
    text: ({ path, start, end }) => source(path).slice(start, end),
    place({ path, start, end }) {
      const last = lines(path).position(end);
      return { path, ...lines(path).position(start), endLine: last.line, endColumn: last.column };
    },
  };
}
