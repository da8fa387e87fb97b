import type { SinkRecord } from '../../analysis/solver/sinks.ts';
import type { Reading } from '../../model/sink-fact.ts';
import type { SourceFile } from '../discover.ts';

// Older PHP programs escape the whole request as they start, in a file that each page is included after.

const REWRITES_INPUT =
  /array_walk(?:_recursive)?\(\s*\$_(GET|POST|REQUEST)\b|\$_(GET|POST|REQUEST)\s*=\s*[\w:]+\([^;\n]{0,60}\$_\2\b/g;
const ADDS_SLASHES = /(?<!strip_?)addslashes|add_slashes|magic_quotes\(|real_escape_string/i;
const REACH = 200;

/** The parts of a request that a file escapes, such as `GET`. */
function escapedIn({ path, text }: SourceFile): string[] {
  if (!path.endsWith('.php')) return [];
  return [...text.matchAll(REWRITES_INPUT)].flatMap(({ 1: walked, 2: assigned = '', index }) =>
    ADDS_SLASHES.test(text.slice(Math.max(index - REACH, 0), index + REACH)) ? (walked ?? assigned) : [],
  );
}

function isAllQuoted(reading: Reading): boolean {
  let quotes = 0;
  return reading.every((piece) => {
    if (piece.kind === 'literal') quotes += piece.text.match(/['"]/g)?.length ?? 0;
    return piece.kind === 'literal' || piece.state !== 'dangerous' || quotes % 2 === 1;
  });
}

/** Tells whether a query puts only between quotes what its program has escaped on the way in, given its flow's code. */
export function escapedOnEntry(
  files: readonly SourceFile[],
): (record: SinkRecord, steps: readonly string[]) => boolean {
  let escaped: Set<string> | undefined;
  return ({ fact }, steps) => {
    const part = /^\$_(GET|POST|REQUEST)\b/.exec(steps[0] ?? '')?.[1];
    if (!part || steps.some((step) => /stripslashes|decode/.test(step))) return false;
    return fact.readings.every(isAllQuoted) && (escaped ??= new Set(files.flatMap(escapedIn))).has(part);
  };
}
