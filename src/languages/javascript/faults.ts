import type { Syntax } from '../../analysis/syntax.ts';
import type { Span } from '../../model/span.ts';

function namesIn(pattern: Syntax | undefined): Syntax[] {
  if (!pattern) return [];
  if (pattern.type === 'identifier' || pattern.type === 'shorthand_property_identifier_pattern') return [pattern];
  const bound = pattern.type === 'pair_pattern' ? pattern.field('value') : pattern.field('left');
  return bound ? namesIn(bound) : pattern.type.endsWith('_pattern') ? pattern.children.flatMap(namesIn) : [];
}

function declaredTwiceIn(block: Syntax): Syntax | undefined {
  const declarations = block.all.filter(({ type }) => type === 'lexical_declaration');
  const names = declarations.flatMap(({ children }) =>
    children.flatMap((declarator) => namesIn(declarator.field('name'))),
  );
  const seen = new Set<string>();
  return names.find(({ text }) => seen.size === seen.add(text).size);
}

/** What JavaScript refuses and the grammar lets through: a `const` or `let` that one block declares twice. */
export function faultsIn(root: Syntax): Span[] {
  const faults: Span[] = [];
  const stack = [root];
  for (let node = stack.pop(); node; node = stack.pop()) {
    const fault = node.type === 'statement_block' || node.type === 'program' ? declaredTwiceIn(node) : undefined;
    if (fault) faults.push({ start: fault.start, end: fault.end });
    for (const child of node.all) if (child.all.length > 0) stack.push(child);
  }
  return faults.toSorted((a, b) => a.start - b.start);
}
