export interface LineIndex {
  readonly count: number;
  /** The line and column of an offset, both from 1. A BOM takes no column. */
  position(offset: number): { line: number; column: number };
  /** The offset of a line and column. */
  offset(line: number, column: number): number;
  /** A line without its ending. */
  text(line: number): string;
}

export function indexLines(text: string): LineIndex {
  const starts = [text.startsWith('\uFEFF') ? 1 : 0];
  for (let at = text.indexOf('\n'); at >= 0; at = text.indexOf('\n', at + 1)) starts.push(at + 1);
  const startOf = (line: number) => starts[line - 1] ?? text.length;

  return {
    count: starts.length,
    position(offset) {
      let low = 1;
      let high = starts.length;
      while (low < high) {
        const middle = (low + high + 1) >> 1;
        if (startOf(middle) <= offset) low = middle;
        else high = middle - 1;
      }
      return { line: low, column: Math.max(offset - startOf(low), 0) + 1 };
    },
    offset: (line, column) => startOf(line) + column - 1,
    text: (line) => text.slice(startOf(line), startOf(line + 1)).replace(/\r?\n$/, ''),
  };
}
