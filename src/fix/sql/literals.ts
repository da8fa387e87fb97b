import type { SqlConvention } from '../../analysis/library/sql.ts';
import { refuse } from '../../edits/refused.ts';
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

/**
 * Some drivers look for placeholders in the whole text, strings included, but only when there are parameters. This
 * keeps the rest of a query meaning what it did when it gets its first ones.
 */
export function protectLiterals(
  query: Query,
  convention: SqlConvention,
  bindings: readonly Binding[],
  edits: StringEdits,
  hadNone: boolean,
): void {
  const { placeholder, inlines } = convention;
  if (!inlines || !hadNone || (placeholder !== '%s' && placeholder !== '?')) return;
  const character = placeholder.charAt(0);
  const rewrites = new Set<Rewrite>();
  for (const view of query.views) {
    const starts = bindings.flatMap(({ of }) =>
      of.stretches.filter((stretch) => stretch.view === view).map(({ start }) => start),
    );
    if (starts.length === 0 && !query.views.every((other) => other === view || other.holes.length > 0)) continue;
    const bound = query.tokens(view).filter(({ start, end }) => starts.some((at) => start <= at && at < end));
    let offset = 0;
    for (const piece of view.pieces) {
      const text = piece.kind === 'literal' ? piece.text : '\0';
      const from = offset;
      offset += text.length;
      const isLeft = (index: number) => !bound.some(({ start, end }) => start <= from + index && from + index < end);
      if (piece.kind === 'hole' && isEscaped(piece) && isLeft(0)) misread(character);
      if (!text.split('').some((each, index) => each === character && isLeft(index))) continue;
      const splice = piece.via.at(-1);
      const own = bindings.find(({ rewrite }) => {
        const { path, node, expression } = rewrite;
        if (!splice) return expression.format !== undefined;
        const isSlot = expression.atoms.some((atom) => atom.kind === 'slot' && atom.value?.start === splice.start);
        return (
          path === splice.path &&
          ((splice.within.start === node.start && splice.within.end === node.end && !isSlot) || expression.format)
        );
      });
      const rewrite =
        own?.rewrite ??
        (splice && edits.find(splice)) ??
        (splice && edits.find({ path: splice.path, ...splice.within }));
      const isWritten = rewrite?.expression.atoms.some((atom) => atom.kind === 'character' && atom.text === character);
      if (!rewrite || !isWritten || character === '?') misread(character);
      rewrites.add(rewrite);
    }
  }
  for (const rewrite of rewrites) doublePercents(edits, rewrite);
}
