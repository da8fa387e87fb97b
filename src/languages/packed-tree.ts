import { Syntax, type SyntaxKind, type SyntaxTree } from '../analysis/syntax.ts';

/**
 * A syntax tree as numbers, three for each node in source order: a head, a start and an end. It holds none of the
 * source's text, crosses threads without a copy and is stored as it is.
 */
export type PackedTree = Int32Array<ArrayBuffer>;

/** A head holds the node's kind in its low bits, then its role, its depth and these flags. */
export const ROLE_SHIFT = 11;
export const DEPTH_SHIFT = 19;
/** The parser made the node up to get past an error. */
export const MISSING = 1 << 29;
/** The node's children were left out, because they nest too deeply. */
export const CUT = 1 << 30;
/** Few enough for every lowering to recurse through, on any stack. */
export const MAX_DEPTH = 800;
/** Takes the number of the end of the input, which is never a node. */
export const ERROR_KIND = 0;

export interface Kind extends SyntaxKind {
  use: 'keep' | 'skip' | 'comment';
}

/** What a grammar's numbers stand for. */
export interface Vocabulary {
  kinds: readonly Kind[];
  roles: readonly (string | undefined)[];
}

export const ERROR: Kind = { type: 'ERROR', named: true, use: 'keep' };

export function unpackTree(packed: PackedTree, { kinds, roles }: Vocabulary, text: string): SyntaxTree {
  const kindOf = (head: number) => kinds[head & ((1 << ROLE_SHIFT) - 1)] ?? ERROR;
  const root = new Syntax(kindOf(packed[0] ?? 0), undefined, { start: 0, end: text.length }, undefined, text);
  const tree: SyntaxTree = {
    root,
    comments: [],
    errors: root.type === 'ERROR' ? [{ start: 0, end: text.length }] : [],
  };

  // The children of all open nodes wait in one list, so that each node gets an array of exactly its size.
  const waiting: Syntax[] = [];
  const firstChildren = [0];
  let parent = root;
  const invented: number[] = [];
  const closeDownTo = (depth: number) => {
    while (firstChildren.length > depth) {
      const first = firstChildren.pop() ?? 0;
      if (first < waiting.length) parent.all = waiting.splice(first);
      parent = parent.parent ?? root;
    }
  };

  for (let at = 3; at < packed.length; at += 3) {
    const head = packed[at] ?? 0;
    const kind = kindOf(head);
    const span = { start: packed[at + 1] ?? 0, end: packed[at + 2] ?? 0 };
    if (head & CUT) tree.isCut = true;
    else if (kind === ERROR || head & MISSING) tree.errors.push({ ...span });
    if (kind.use === 'comment') tree.comments.push({ ...span });
    if (kind.use !== 'keep') continue;
    if (span.start === span.end) invented.push(span.start);
    closeDownTo((head & (MISSING - 1)) >> DEPTH_SHIFT);
    parent = new Syntax(kind, roles[(head & ((1 << DEPTH_SHIFT) - 1)) >> ROLE_SHIFT], span, parent, text);
    firstChildren.push(waiting.push(parent));
  }
  closeDownTo(0);
  // A missing token that the grammar hides has no node to find.
  // One grammar is older than its language's empty list, `[]`, and invents such a token between the brackets.
  const isEmptyList = (at: number) => /^\[\s*\]/.test(text.slice(at - 1, at + 8));
  const isExcused = invented.length > 0 && invented.every(isEmptyList);
  if ((packed[0] ?? 0) & MISSING && tree.errors.length === 0 && !isExcused) tree.errors.push({ start: 0, end: 0 });
  return tree;
}
