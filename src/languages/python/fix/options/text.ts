import type { Syntax } from '../../../../analysis/syntax.ts';
import type { Draft } from '../../../../edits/draft.ts';
import { render, type StringExpression, spliced } from '../../../../edits/string-expression.ts';
import { groupBy } from '../../../../model/group-by.ts';
import { literal, readString } from '../strings.ts';

/** The string expression that a value is written into, if it is. */
function stringAround({ file }: Draft, value: Syntax): StringExpression | undefined {
  let found: StringExpression | undefined;
  for (let node = value.parent; node && !node.type.endsWith('statement'); node = node.parent) {
    const expression = node.type === 'augmented_assignment' ? undefined : readString(file, node);
    // A chain of `+` nests, and the outermost reading has all of it.
    if (expression?.atoms.some((atom) => atom.kind === 'slot' && atom.value === value)) found = expression;
  }
  return found;
}

/** Replaces values by fixed text, which joins the string that a value was written into. */
export function replaceByText(draft: Draft, texts: ReadonlyMap<Syntax, string>): void {
  const placed = [...texts].map(([value, text]) => ({ value, text, expression: stringAround(draft, value) }));
  for (const group of groupBy(placed, ({ value, expression }) => (expression ?? value).start).values()) {
    const [first] = group;
    const expression = first?.expression;
    if (!expression) {
      for (const { value, text } of group) draft.replace(value, literal(draft.file, text));
      continue;
    }
    let { atoms } = expression;
    for (const { value, text } of group) {
      const slotAt = () => atoms.findIndex((atom) => atom.kind === 'slot' && atom.value === value);
      for (let index = slotAt(); index >= 0; index = slotAt())
        atoms = spliced(expression, atoms, index, index + 1, [text]);
    }
    draft.replace(expression, render(expression, atoms));
  }
}
