import type { Tree } from 'web-tree-sitter';
import {
  CUT,
  DEPTH_SHIFT,
  ERROR_KIND,
  type Kind,
  MAX_DEPTH,
  MISSING,
  type PackedTree,
  ROLE_SHIFT,
} from './packed-tree.ts';

// Walking a tree with tree-sitter's cursor takes as long as parsing it, for every look at a node is a call into
// WebAssembly. This reads the tree from memory instead. The layouts below are those of `subtree.h` and `parser.h` in
// the pinned version of web-tree-sitter, and a test compares the result with the cursor's for every grammar.

/** A subtree takes eight bytes: a pointer to a node, or a small token in place, which sets the lowest bit. */
const SUBTREE_BYTES = 8;
const TOKEN = { flags: 0, symbol: 1, padding: 6, size: 7, visible: 2, extra: 8, missing: 32 } as const;
const NODE = { padding: 4, size: 16, children: 36, symbol: 40, flags: 44, production: 66 } as const;
const NODE_FLAG = { visible: 1, extra: 4, missing: 512 } as const;
const LANGUAGE = { fieldCount: 32, aliasesPerProduction: 36, fieldSlices: 64, fieldEntries: 68, aliases: 84 } as const;
const ERROR_SYMBOL = 0xffff;
/** Counts the hidden nodes too. */
const MAX_RECURSION = 2500;

interface Reader {
  memory: DataView;
  language: number;
  kinds: readonly Kind[];
  output: Int32Array;
  length: number;
}

let scratch = new Int32Array(1 << 16);

function emit(reader: Reader, head: number, start: number, end: number): void {
  if (reader.length + 3 > reader.output.length) {
    scratch = new Int32Array(reader.output.length * 2);
    scratch.set(reader.output);
    reader.output = scratch;
  }
  // The parser counts bytes of UTF-16.
  reader.output[reader.length++] = head;
  reader.output[reader.length++] = start >> 1;
  reader.output[reader.length++] = end >> 1;
}

function aliasAt({ memory, language }: Reader, production: number, position: number): number {
  const index = production * memory.getUint16(language + LANGUAGE.aliasesPerProduction, true) + position;
  return memory.getUint16(memory.getUint32(language + LANGUAGE.aliases, true) + 2 * index, true);
}

function roleAt({ memory, language }: Reader, production: number, position: number): number {
  if (memory.getUint32(language + LANGUAGE.fieldCount, true) === 0) return 0;
  const slice = memory.getUint32(language + LANGUAGE.fieldSlices, true) + 4 * production;
  const first = memory.getUint32(language + LANGUAGE.fieldEntries, true) + 4 * memory.getUint16(slice, true);
  const end = first + 4 * memory.getUint16(slice + 2, true);
  for (let entry = first; entry < end; entry += 4) {
    const isInherited = memory.getUint8(entry + 3) !== 0;
    if (!isInherited && memory.getUint8(entry + 2) === position) return memory.getUint16(entry, true);
  }
  return 0;
}

/** Emits what is below a node. The children of a hidden node count as its parent's, and take its role. */
function readChildren(
  reader: Reader,
  node: number,
  from: number,
  depth: number,
  outerRole: number,
  level: number,
): void {
  const { memory, kinds } = reader;
  const production = memory.getUint16(node + NODE.production, true);
  const first = node - SUBTREE_BYTES * memory.getUint32(node + NODE.children, true);
  let position = 0;
  let end = from;
  for (let slot = first; slot < node; slot += SUBTREE_BYTES) {
    const child = memory.getUint32(slot, true);
    const isToken = (child & 1) === 1;
    const flags = isToken ? memory.getUint8(slot + TOKEN.flags) : memory.getUint16(child + NODE.flags, true);
    const padding = isToken ? memory.getUint8(slot + TOKEN.padding) : memory.getUint32(child + NODE.padding, true);
    const start = slot === first ? from : end + padding;
    end = start + (isToken ? memory.getUint8(slot + TOKEN.size) : memory.getUint32(child + NODE.size, true));

    const isExtra = (flags & (isToken ? TOKEN.extra : NODE_FLAG.extra)) !== 0;
    const isPlaced = production !== 0 && !isExtra;
    const alias = isPlaced ? aliasAt(reader, production, position) : 0;
    const role = isExtra ? 0 : (isPlaced && roleAt(reader, production, position)) || outerRole;
    if (!isExtra) position++;

    const hasChildren = !isToken && memory.getUint32(child + NODE.children, true) > 0;
    const isVisible = alias !== 0 || (flags & (isToken ? TOKEN.visible : NODE_FLAG.visible)) !== 0;
    if (hasChildren && (depth >= MAX_DEPTH || level >= MAX_RECURSION)) {
      emit(reader, ERROR_KIND | (role << ROLE_SHIFT) | (depth << DEPTH_SHIFT) | CUT, start, end);
    } else if (isVisible) {
      const symbol =
        alias || (isToken ? memory.getUint8(slot + TOKEN.symbol) : memory.getUint16(child + NODE.symbol, true));
      const id = symbol === ERROR_SYMBOL ? ERROR_KIND : symbol;
      const kind = kinds[id];
      const missing = flags & (isToken ? TOKEN.missing : NODE_FLAG.missing) ? MISSING : 0;
      if (kind?.use !== 'skip' || missing)
        emit(reader, id | (role << ROLE_SHIFT) | (depth << DEPTH_SHIFT) | missing, start, end);
      if (hasChildren && kind?.use === 'keep' && kind.named)
        readChildren(reader, child, start, depth + 1, 0, level + 1);
    } else if (hasChildren) {
      readChildren(reader, child, start, depth, role, level + 1);
    }
  }
}

export function packTree({ rootNode }: Tree, heap: ArrayBufferLike, kinds: readonly Kind[]): PackedTree {
  const memory = new DataView(heap);
  // A node's id is the address of its subtree. The root's is the first member of the tree, and the language the next.
  const language = memory.getUint32(rootNode.id + SUBTREE_BYTES, true);
  const reader: Reader = { memory, language, kinds, output: scratch, length: 0 };
  const id = rootNode.typeId === ERROR_SYMBOL ? ERROR_KIND : rootNode.typeId;
  emit(reader, id | (rootNode.hasError ? MISSING : 0), 0, 0);
  if (rootNode.childCount > 0)
    readChildren(reader, memory.getUint32(rootNode.id, true), rootNode.startIndex * 2, 1, 0, 0);
  return reader.output.slice(0, reader.length);
}
