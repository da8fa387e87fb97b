import { partitionPoint } from '../model/partition-point.ts';
import type { TextEdit } from '../model/proposal.ts';

/** The edits that one file has taken so far. */
export interface Accepted {
  /** By place. Insertions at one offset are in the order in which they came. */
  edits: TextEdit[];
  keys: Set<string>;
}

const keyOf = ({ start, end, text }: TextEdit) => `${start}:${end}:${text}`;
const byKey = ({ sortKey: a }: TextEdit, { sortKey: b }: TextEdit) => (a && b ? Number(a > b) - Number(a < b) : 0);
const byPlace = (a: TextEdit, b: TextEdit) => a.start - b.start || a.end - b.end || byKey(a, b);
const overlap = (a: TextEdit, b?: TextEdit) => b !== undefined && a.start < b.end && b.start < a.end;

/** One codemod's edits in order and without repeats. `undefined` if they overlap each other. */
export function tidy(edits: readonly TextEdit[]): TextEdit[] | undefined {
  const unique = [...new Map(edits.map((edit) => [keyOf(edit), edit])).values()];
  const own = (splitsBrackets(edits, unique) ? edits : unique).toSorted(byPlace);
  return own.some((edit, index) => overlap(edit, own[index + 1])) ? undefined : own;
}

/** Those of `edits` that the file does not have yet. `undefined` if they clash with what it has. */
export function additions(accepted: Accepted, edits: readonly TextEdit[]): TextEdit[] | undefined {
  const fresh = edits.filter((edit) => !accepted.keys.has(keyOf(edit)));
  const clashes = fresh.some((edit) => {
    const index = slotFor(accepted, edit);
    return overlap(edit, accepted.edits[index - 1]) || overlap(edit, accepted.edits[index]);
  });
  return clashes || splitsBrackets(edits, fresh) ? undefined : fresh;
}

export function accept(accepted: Accepted, edits: readonly TextEdit[]): void {
  for (const edit of edits) {
    accepted.edits.splice(slotFor(accepted, edit), 0, edit);
    accepted.keys.add(keyOf(edit));
  }
}

function slotFor({ edits }: Accepted, edit: TextEdit): number {
  return partitionPoint(edits, (other) => byPlace(other, edit) <= 0);
}

/** Two calls wrapped round one value insert an equal `)`, but each needs its own. */
function splitsBrackets(all: readonly TextEdit[], kept: readonly TextEdit[]): boolean {
  return bracketsOpened(kept) !== 0 && bracketsOpened(kept) !== bracketsOpened(all);
}

function bracketsOpened(edits: readonly TextEdit[]): number {
  const inserted = edits.flatMap(({ start, end, text }) => (start === end ? text : [])).join('');
  return inserted.split(/[([{]/).length - inserted.split(/[)\]}]/).length;
}
