import type { Module } from '../analysis/ir.ts';
import { parserFor } from '../languages/parse.ts';
import { grammarOf } from '../languages/registry.ts';
import type { Span } from '../model/span.ts';
import type { SourceFile } from './discover.ts';

/** All that the scan keeps of a file's syntax. It is plain JSON. */
export interface LoweredFile {
  /** Absent when the code nests too deeply to lower. */
  module?: Module;
  errors: Span[];
  ignores: (Span & { reason: string })[];
}

const IGNORE = /\bcaulk-ignore:[ \t]*(\S.*?)\s*(?:\*[/@]|\?>|-->|-*(?:%>|[#}]\})|$)/m;

export function ignoresIn(text: string, comments: readonly Span[]): LoweredFile['ignores'] {
  return (text.includes('caulk-ignore') ? comments : []).flatMap((comment) => {
    const reason = IGNORE.exec(text.slice(comment.start, comment.end))?.[1];
    return reason ? [{ ...comment, reason }] : [];
  });
}

export async function lowerFile({ path, text }: SourceFile): Promise<LoweredFile> {
  const found = grammarOf(path);
  if (!found) throw new Error(`${path} is in no known language`);
  const [parse, { lowerModule }] = await Promise.all([parserFor(found.grammar), found.language.loadLowering()]);
  const tree = parse(text);
  const errors = tree.errors.map(({ start, end }) => ({ start, end }));
  const ignores = ignoresIn(text, tree.comments);
  try {
    return { module: lowerModule(tree.root), errors, ignores };
  } catch (error) {
    if (error instanceof RangeError) return { errors, ignores };
    throw error;
  }
}
