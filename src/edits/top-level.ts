import type { Span } from '../model/span.ts';
import type { Draft } from './draft.ts';
import { laidOut, startWithComments } from './layout.ts';

export interface Definition {
  /** Names to try, best first. */
  names: readonly string[];
  /** Its code under a name, written as for `laidOut`. */
  code(name: string): string;
  /** The statement above which it goes. This must not depend on the fix, so that fixes that need it agree. */
  before: Span;
  blankLines: number;
}

/** Adds a function to a file unless an earlier fix has, and gives its name. */
export function define(draft: Draft, definition: Definition): string {
  const { file } = draft;
  const { names, before, blankLines } = definition;
  const present = names.find(
    (name) => file.names.has(name) && file.text.includes(laidOut(file, definition.code(name))),
  );
  if (present) return present;
  const name = draft.topLevelName(names, definition.code(''));
  const offset = startWithComments(file, before);
  const above = /(?:\r?\n)*$/.exec(file.text.slice(Math.max(offset - 8, 0), offset))?.[0].split('\n').length ?? 1;
  const lead = offset <= 1 ? 0 : Math.max(blankLines + 2 - above, 0);
  // An edit of its own, so that several functions at this place share it.
  draft.insert(offset, file.eol.repeat(lead));
  draft.insert(offset, laidOut(file, definition.code(name)) + file.eol.repeat(blankLines + 1));
  return name;
}
