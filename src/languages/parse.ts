import { readFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import type { Language as Grammar, Parser, TreeCursor } from 'web-tree-sitter';
import { Syntax, type SyntaxKind, type SyntaxTree } from '../analysis/syntax.ts';

export type Parse = (text: string) => SyntaxTree;

const PUNCTUATION = /^[()[\]{},;.:'"`]$/;
const parsers = new Map<string, Promise<Parse>>();
let runtime: Promise<typeof import('web-tree-sitter')> | undefined;

interface Kind extends SyntaxKind {
  use: 'keep' | 'skip' | 'comment';
}

function kindsOf(grammar: Grammar): Kind[] {
  return Array.from({ length: grammar.nodeTypeCount }, (_, id) => {
    const type = grammar.nodeTypeForId(id) ?? '';
    const named = grammar.nodeTypeIsNamed(id);
    const isNoise = type === 'line_continuation' || (!named && PUNCTUATION.test(type));
    return { type, named, use: named && type.endsWith('comment') ? 'comment' : isNoise ? 'skip' : 'keep' };
  });
}

const ERROR: Kind = { type: 'ERROR', named: true, use: 'keep' };

/** Copies a tree out of WebAssembly's memory, where every look at a node costs a call. */
function copyTree(
  cursor: TreeCursor,
  grammar: Grammar,
  kinds: readonly Kind[],
  text: string,
  hasErrors: boolean,
): SyntaxTree {
  const root = new Syntax(
    kinds[cursor.nodeTypeId] ?? ERROR,
    undefined,
    { start: 0, end: text.length },
    undefined,
    text,
  );
  const tree: SyntaxTree = { root, comments: [], errors: root.type === 'ERROR' ? [root] : [] };
  const open: { node: Syntax; children: Syntax[] }[] = [];
  const enter = (node: Syntax) => {
    if (!cursor.gotoFirstChild()) return false;
    const children: Syntax[] = [];
    node.all = children;
    open.push({ node, children });
    return true;
  };

  enter(root);
  for (let parent = open.at(-1); parent; parent = open.at(-1)) {
    const kind = kinds[cursor.nodeTypeId] ?? ERROR;
    if (hasErrors && (kind === ERROR || cursor.nodeIsMissing))
      tree.errors.push({ start: cursor.startIndex, end: cursor.endIndex });
    if (kind.use === 'comment') tree.comments.push({ start: cursor.startIndex, end: cursor.endIndex });
    if (kind.use === 'keep') {
      const role = grammar.fields[cursor.currentFieldId] ?? undefined;
      const node = new Syntax(kind, role, { start: cursor.startIndex, end: cursor.endIndex }, parent.node, text);
      parent.children.push(node);
      if (kind.named && enter(node)) continue;
    }
    while (open.length > 0 && !cursor.gotoNextSibling()) {
      cursor.gotoParent();
      open.pop();
    }
  }
  return tree;
}

function parseWith(parser: Parser, grammar: Grammar): Parse {
  const kinds = kindsOf(grammar);
  return (text) => {
    const tree = parser.parse(text);
    if (!tree) throw new Error(`The ${grammar.name} parser gave no tree`);
    const cursor = tree.walk();
    try {
      const { hasError } = tree.rootNode;
      const copy = copyTree(cursor, grammar, kinds, text, hasError);
      // A missing token that the grammar hides has no node to find.
      if (hasError && copy.errors.length === 0) copy.errors.push({ start: 0, end: 0 });
      return copy;
    } finally {
      cursor.delete();
      tree.delete();
    }
  };
}

async function load(name: string): Promise<Parse> {
  runtime ??= import('web-tree-sitter').then((module) => module.Parser.init().then(() => module));
  const file = createRequire(import.meta.url).resolve(`@vscode/tree-sitter-wasm/wasm/tree-sitter-${name}.wasm`);
  const [treeSitter, bytes] = await Promise.all([runtime, readFile(file)]);
  const grammar = await treeSitter.Language.load(bytes);
  return parseWith(new treeSitter.Parser().setLanguage(grammar), grammar);
}

/** The parser for a grammar, which is loaded on first use. */
export function parserFor(grammar: string): Promise<Parse> {
  const parser = parsers.get(grammar) ?? load(grammar);
  parsers.set(grammar, parser);
  return parser;
}
