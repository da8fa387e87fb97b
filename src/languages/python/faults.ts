import type { Syntax } from '../../analysis/syntax.ts';
import type { Span } from '../../model/span.ts';

/** The column of a node that starts its line, with tabs as Python counts them. */
function columnOf({ source, start }: Syntax): number | undefined {
  let from = start;
  while (source[from - 1] === ' ' || source[from - 1] === '\t') from--;
  const before = source[from - 1];
  const startsLine = from === 0 || before === '\n' || before === '\f' || before === '\uFEFF';
  const isContinued = before === '\n' && source[from - (source[from - 2] === '\r' ? 3 : 2)] === '\\';
  if (!startsLine || isContinued) return undefined;
  let column = 0;
  for (let at = from; at < start; at++) column = source[at] === '\t' ? column + 8 - (column % 8) : column + 1;
  return column;
}

function misplacedIn(block: Syntax): Syntax | undefined {
  const { children, type } = block;
  const expected = type === 'module' ? 0 : children[0] && columnOf(children[0]);
  if (type === 'block' && children.length === 0) return block;
  return children.find((statement) => (columnOf(statement) ?? expected) !== expected);
}

function positionalAfterKeyword(list: Syntax): Syntax | undefined {
  if (!list.child('keyword_argument')) return undefined;
  const { children } = list;
  const first = children.findIndex(({ type }) => type === 'keyword_argument');
  return children.slice(first).find(({ type }) => type !== 'keyword_argument' && !type.endsWith('splat'));
}

/** What Python refuses and the grammar lets through: wrong indentation, an empty block, arguments out of order. */
export function faultsIn(root: Syntax): Span[] {
  const faults: Span[] = [];
  const stack = [root];
  for (let node = stack.pop(); node; node = stack.pop()) {
    const isBlock = node.type === 'block' || node.type === 'module';
    const fault = isBlock
      ? misplacedIn(node)
      : node.type === 'argument_list'
        ? positionalAfterKeyword(node)
        : undefined;
    if (fault) faults.push({ start: fault.start, end: fault.end });
    for (const child of node.all) if (child.all.length > 0 || child.type === 'block') stack.push(child);
  }
  return faults.toSorted((a, b) => a.start - b.start);
}
