import fc from 'fast-check';
import { expect, test } from 'vitest';
import { literal } from './fix/strings.ts';
import { decodeInteger, decodeLiteral } from './literals.ts';

test('reads back any literal that a fix writes', () => {
  const property = fc.property(fc.string({ unit: 'binary' }), (text) => {
    expect(decodeLiteral(literal(text))).toBe(text);
  });
  fc.assert(property, { seed: 1 });
});

test('takes the common indentation off a text block, whatever its line ends', () => {
  const block = '"""\n    SELECT a, \\\n    b\n      FROM t\\s \n    """';
  expect(decodeLiteral(block)).toBe('SELECT a, b\n  FROM t \n');
  expect(decodeLiteral(block.replaceAll('\n', '\r\n'))).toBe(decodeLiteral(block));
});

test.each([
  ['1_000L', 1000],
  ['0x1F', 31],
  ['017', 15],
  ['0b11', 3],
  ['0', 0],
])('reads %s', (written, value) => {
  expect(decodeInteger(written)).toBe(value);
});
