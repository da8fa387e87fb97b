import { eastAsianWidth } from 'get-east-asian-width';

/** Controls, the marks that reorder text, and other characters that cannot be seen. */
const ACTIVE = /[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu;
const PRINTABLE_ASCII = /^[ -~]*$/;

function spellOut(character: string): string {
  const units = character.split('').map((unit) => unit.charCodeAt(0).toString(16).padStart(4, '0'));
  return units.map((unit) => `\\u${unit}`).join('');
}

/** One line that a terminal only shows: whatever it would act on is spelt out, and a tab becomes spaces. */
export function inert(text: string): string {
  return text.replaceAll('\t', '    ').replace(ACTIVE, spellOut);
}

/** JSON with the same meaning as `JSON.stringify` gives, which leaves C1 controls and reordering marks live. */
export function inertJson(value: unknown): string {
  return `${JSON.stringify(value, null, 2).replace(ACTIVE, (character) => (character === '\n' ? character : spellOut(character)))}\n`;
}

function columnsOf(character: string): number {
  return /\p{M}/u.test(character) ? 0 : eastAsianWidth(character.codePointAt(0) ?? 0);
}

/** How many columns inert text takes. */
export function displayWidth(text: string): number {
  if (PRINTABLE_ASCII.test(text)) return text.length;
  return Array.from(text).reduce((width, character) => width + columnsOf(character), 0);
}

/** Inert text cut to `width` columns, with an ellipsis in place of the side that was dropped. */
export function clip(text: string, width: number, drop: 'start' | 'end' = 'end'): string {
  if (displayWidth(text) <= width) return text;
  if (width < 1) return '';
  const characters = drop === 'end' ? Array.from(text) : Array.from(text).reverse();
  let used = 1;
  const kept = characters.slice(
    0,
    characters.findIndex((character) => (used += columnsOf(character)) > width),
  );
  return drop === 'end' ? `${kept.join('')}…` : `…${kept.reverse().join('')}`;
}

/** Breaks inert text at spaces. A word longer than `width`, such as a path, stays whole so that it can be copied. */
export function wrap(text: string, width: number): string[] {
  const lines: string[] = [];
  for (const word of text.split(' ')) {
    const last = lines.at(-1);
    if (last !== undefined && displayWidth(`${last} ${word}`) <= width) lines[lines.length - 1] = `${last} ${word}`;
    else lines.push(word);
  }
  return lines;
}

/** A word of a command that is shown for someone to paste into a POSIX shell. */
export function shellWord(word: string): string {
  return /^[\w@%+:,./-][\w@%+=:,./-]*$/.test(word) ? word : `'${word.replaceAll("'", String.raw`'\''`)}'`;
}
