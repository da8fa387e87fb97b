import type { Hole, Reading } from '../../model/sink-fact.ts';

/** Stands for a hole in flattened text. */
export const HOLE = '\0';

/** A reading as one string, for a lexer. */
export interface Flat {
  text: string;
  holes: { hole: Hole; offset: number }[];
}

export function flatten(reading: Reading): Flat {
  let text = '';
  const holes: Flat['holes'] = [];
  for (const piece of reading) {
    if (piece.kind === 'hole') holes.push({ hole: piece, offset: text.length });
    text += piece.kind === 'hole' ? HOLE : piece.text.replaceAll(HOLE, '\u0001');
  }
  return { text, holes };
}
