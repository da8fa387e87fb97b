import type { SinkRecord } from '../../analysis/solver/sinks.ts';
import type { Reading } from '../../model/sink-fact.ts';
import type { SourceFile } from '../discover.ts';

// Older PHP programs escape the whole request as they start, in a file that each page is included after.

const REWRITES_INPUT =
  /array_walk(?:_recursive)?\(\s*\$_(?:GET|POST|REQUEST)\b|\$_(GET|POST|REQUEST)\s*=\s*[\w:]+\([^;\n]{0,60}\$_\1\b/g;
const ADDS_SLASHES = /(?<!strip_?)addslashes|add_slashes|magic_quotes\(|real_escape_string/i;
const REACH = 200;

function escapesInput({ path, text }: SourceFile): boolean {
  if (!path.endsWith('.php')) return false;
  return [...text.matchAll(REWRITES_INPUT)].some(({ index }) =>
    ADDS_SLASHES.test(text.slice(Math.max(index - REACH, 0), index + REACH)),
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
  let escapes: boolean | undefined;
  return ({ fact }, steps) =>
    /^\$_(?:GET|POST|REQUEST)\b/.test(steps[0] ?? '') &&
    !steps.some((step) => /stripslashes|decode/.test(step)) &&
    fact.readings.every(isAllQuoted) &&
    (escapes ??= files.some(escapesInput));
}
