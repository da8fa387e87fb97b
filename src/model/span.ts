/** UTF-16 offsets into a file's text as `Buffer.toString()` gives it, so a BOM counts. `end` is exclusive. */
export interface Span {
  start: number;
  end: number;
}

export interface Site extends Span {
  path: string;
}

export function contains(outer: Span, inner: Span): boolean {
  return outer.start <= inner.start && inner.end <= outer.end;
}

export function sameSpan(a: Span, b: Span): boolean {
  return a.start === b.start && a.end === b.end;
}
