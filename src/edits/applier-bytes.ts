import type { TextEdit } from '../model/proposal.ts';

const REPLACEMENT_CHARACTER = 0xfffd;
const UNKNOWN = -1;

/**
 * The byte at which each offset into `bytes.toString()` lies. Decoding loses how many bytes a U+FFFD stood for, so
 * the offsets after one are unknown until the next ASCII character, which is always the next ASCII byte.
 */
export function byteOffsets(bytes: Buffer): Int32Array {
  const text = bytes.toString();
  const offsets = new Int32Array(text.length + 1).fill(UNKNOWN);
  let byte = 0;
  let exact = true;
  for (let at = 0; at < text.length; at++) {
    const code = text.codePointAt(at) ?? 0;
    if (!exact && code < 0x80) {
      while ((bytes[byte] ?? 0) >= 0x80) byte++;
      exact = true;
    }
    if (!exact) continue;
    offsets[at] = byte;
    if (code === REPLACEMENT_CHARACTER) exact = false;
    else byte += encodedLength(code);
    if (code > 0xffff) at++;
  }
  offsets[text.length] = bytes.length;
  return offsets;
}

function encodedLength(code: number): number {
  if (code < 0x80) return 1;
  if (code < 0x800) return 2;
  return code < 0x10000 ? 3 : 4;
}

/** The same edit with its span in bytes, if it can be made exactly. */
export function inBytes(edit: TextEdit, offsets: Int32Array): TextEdit | undefined {
  const start = offsets[edit.start] ?? UNKNOWN;
  const end = offsets[edit.end] ?? UNKNOWN;
  const losesCharacters = /[\uFFFD\p{Surrogate}]/u.test(edit.text);
  return start === UNKNOWN || end < start || losesCharacters ? undefined : { ...edit, start, end };
}

/** `edits` are in bytes, in order, and do not overlap. */
export function splice(bytes: Buffer, edits: readonly TextEdit[]): Buffer {
  const parts: Buffer[] = [];
  let at = 0;
  for (const { start, end, text } of edits) {
    parts.push(bytes.subarray(at, start), Buffer.from(text));
    at = end;
  }
  parts.push(bytes.subarray(at));
  return Buffer.concat(parts);
}
