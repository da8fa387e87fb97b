import type { SqlConvention } from '../../analysis/library/sql.ts';
import { refuse } from '../../edits/refused.ts';
import type { Piece } from '../../model/sink-fact.ts';
import { sameSpan } from '../../model/span.ts';
import type { View } from '../splices.ts';
import type { Rewrite, StringEdits } from '../string-edits.ts';
import type { Binding } from './bindings.ts';
import { isEscaped, type Query } from './values.ts';

function misread(character: string): never {
  return refuse(
    'sql-literal-placeholder',
    `Once it has parameters, the driver would read a ${character} in the query as a placeholder. Bind the value by hand.`,
  );
}

function doublePercents(edits: StringEdits, rewrite: Rewrite): void {
  for (const atom of rewrite.atoms) {
    if (atom.kind === 'character' && atom.text === '%' && atom.source !== undefined)
      edits.replace(rewrite, atom, atom, ['%%']);
  }
}

/** The string expression in which a literal piece is written. */
function writerOf({ via }: Piece, bindings: readonly Binding[], edits: StringEdits): Rewrite | undefined {
  const splice = via.at(-1);
  const isHere = ({ path, node, expression }: Rewrite) => {
    // The text of a format has no splice of its own.
    if (expression.format) return !splice || splice.path === path;
    const isValue = expression.atoms.some((atom) => atom.kind === 'slot' && atom.value?.start === splice?.start);
    return splice?.path === path && sameSpan(splice.within, node) && !isValue;
  };
  const own = bindings.map(({ rewrite }) => rewrite).find(isHere);
  return own ?? (splice && (edits.find(splice) ?? edits.find({ path: splice.path, ...splice.within })));
}

/** The pieces of a reading, each with the text of it that stays in the query once its values are bound. */
function piecesLeft(query: Query, view: View, starts: readonly number[]): { piece: Piece; text: string }[] {
  const bound = query.tokens(view).filter(({ start, end }) => starts.some((at) => start <= at && at < end));
  const left = bound.reduce(
    (text, { start, end }) => text.slice(0, start) + ' '.repeat(end - start) + text.slice(end),
    view.text,
  );
  let offset = 0;
  return view.pieces.map((piece) => {
    const from = offset;
    offset += piece.kind === 'literal' ? piece.text.length : 1;
    return { piece, text: left.slice(from, offset) };
  });
}

/**
 * Some drivers look for placeholders in the whole text, strings included, but only when there are parameters. This
 * keeps the rest of a query meaning what it did when it gets its first ones. A wrapper's other queries get none.
 */
export function protectLiterals(
  query: Query,
  convention: SqlConvention,
  bindings: readonly Binding[],
  edits: StringEdits,
  isWrapped: boolean,
): void {
  const { placeholder, inlines } = convention;
  if (!inlines || (placeholder !== '%s' && placeholder !== '?')) return;
  const character = placeholder.charAt(0);
  const rewrites = new Set<Rewrite>();
  for (const view of query.views) {
    const starts = bindings.flatMap(({ of }) =>
      of.stretches.flatMap((stretch) => (stretch.view === view ? stretch.start : [])),
    );
    if (isWrapped && starts.length === 0) continue;
    // The wrapper may pass empty parameters already, and then these are escapes.
    if (isWrapped && character === '%' && view.text.includes('%%')) misread(character);
    for (const { piece, text } of piecesLeft(query, view, starts)) {
      if (piece.kind === 'hole' && isEscaped(piece) && text !== ' ') misread(character);
      if (!text.includes(character)) continue;
      const rewrite = writerOf(piece, bindings, edits);
      const isWritten = rewrite?.expression.atoms.some((atom) => atom.kind === 'character' && atom.text === character);
      if (!rewrite || !isWritten || character === '?') misread(character);
      rewrites.add(rewrite);
    }
  }
  for (const rewrite of rewrites) doublePercents(edits, rewrite);
}
