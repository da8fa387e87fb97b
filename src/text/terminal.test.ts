import { execFileSync } from 'node:child_process';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { toCsv } from './csv.ts';
import { clip, displayWidth, inert, inertJson, shellWord, wrap } from './terminal.ts';

const anyText = fc.string({
  unit: fc.oneof(
    fc.string({ unit: 'binary', maxLength: 1 }),
    fc.constantFrom('\u001b', '\u009b', '\u202e', '\u{e0041}', '\n', '界', ' '),
  ),
});
const holds = (...parts) => fc.assert(fc.property(...parts), { seed: 1 });

test('escapes and reordering marks are spelt out', () => {
  expect(inert('a\u001b[2J\r\u202eb\té')).toBe(String.raw`a\u001b[2J\u000d\u202eb    é`);
});

test('JSON keeps its meaning and holds nothing live', () => {
  holds(anyText, (text) => {
    expect(JSON.parse(inertJson(text))).toBe(text);
    expect(inertJson(text).trimEnd()).not.toMatch(/[\p{Cc}\p{Cf}]/u);
  });
});

test('clipped text fits', () => {
  expect(clip('世界 wide', 4)).toBe('世…');
  expect(clip('src/app.py', 7, 'start')).toBe('…app.py');
  holds(anyText, fc.nat(12), fc.constantFrom('start', 'end'), (text, width, drop) => {
    expect(displayWidth(clip(inert(text), width, drop))).toBeLessThanOrEqual(width);
  });
});

test('wrapping loses nothing', () => {
  expect(wrap('one two three/four/five six', 8)).toEqual(['one two', 'three/four/five', 'six']);
});

test.each(["it's $(here)", '', '~', 'a b;c', 'plain/path'])('a shell reads %j back', (word) => {
  expect(execFileSync('sh', ['-c', `printf %s ${shellWord(word)}`], { encoding: 'utf8' })).toBe(word);
});

test('formulas stay text in CSV', () => {
  expect(toCsv([['=1+1', '\t@x', 'a,"b"', -1, undefined]])).toBe(`"'=1+1","'    @x","a,""b""",-1,\r\n`);
});
