import type { Place } from '../model/finding.ts';
import { groupBy } from '../model/group-by.ts';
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

/** The same places, with the text of every literal in these sites hidden. No offset moves. */
export function hidingLiterals(places: Places, sites: readonly Site[]): Places {
  const texts = new Map<string, string>();
  for (const [path, own] of groupBy(sites, (site) => site.path)) {
    const source = places.source(path);
    let text = '';
    for (const { start, end } of own.toSorted((a, b) => a.start - b.start)) {
      const from = Math.max(start, text.length);
      const hidden = source
        .slice(start, end)
        .replace(/(?<=['"`])[^]+(?=['"`])/, (body) => body.replace(/[^\r\n'"`]/g, '*'));
      text += source.slice(text.length, from) + hidden.slice(from - start);
    }
    texts.set(path, text + source.slice(text.length));
  }
  const edited = placesIn(Array.from(texts, ([path, text]) => ({ path, text })));
  const of = (path: string) => (texts.has(path) ? edited : places);
  return {
    source: (path) => of(path).source(path),
    lines: (path) => of(path).lines(path),
    text: (site) => of(site.path).text(site),
    place: (site) => places.place(site),
  };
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
