import type { PackedTree } from '../languages/packed-tree.ts';
import { grammarNamed } from '../languages/parse.ts';

export interface ParseJob {
  grammar: string;
  text: string;
}

/** The trees of several files in one array, each after its length. A file that the parser failed on has length 0. */
export type PackedBatch = Int32Array<ArrayBuffer>;

export async function parseBatch(jobs: readonly ParseJob[]): Promise<PackedBatch> {
  const trees: PackedTree[] = [];
  for (const job of jobs) {
    const grammar = await grammarNamed(job.grammar);
    try {
      trees.push(grammar.pack(job.text));
    } catch {
      grammar.parser.reset();
      trees.push(new Int32Array());
    }
  }
  const batch = new Int32Array(trees.reduce((total, tree) => total + 1 + tree.length, 0));
  let at = 0;
  for (const tree of trees) {
    batch[at] = tree.length;
    batch.set(tree, at + 1);
    at += 1 + tree.length;
  }
  return batch;
}

export function treesIn(batch: PackedBatch): PackedTree[] {
  const trees: PackedTree[] = [];
  for (let at = 0; at < batch.length; at += 1 + (batch[at] ?? 0)) {
    trees.push(batch.subarray(at + 1, at + 1 + (batch[at] ?? 0)));
  }
  return trees;
}
