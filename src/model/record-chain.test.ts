import { expect, test } from 'vitest';
import { z } from 'zod';
import { hashRecord, linkSchema, seal, verifyChain } from './record-chain.ts';

const schema = linkSchema.extend({ note: z.string() });
const first = seal(schema, { note: 'plan' });
const second = seal(schema, { note: 'handoff' }, first);

test('a chain survives JSON', () => {
  expect(() => verifyChain(JSON.parse(JSON.stringify([first, second])))).not.toThrow();
});

test('a changed, missing or swapped record breaks the chain', () => {
  expect(() => verifyChain([{ ...first, note: 'other' }, second])).toThrow('Record 2 of 2');
  expect(() => verifyChain([second])).toThrow('Record 1 of 1');
  expect(() => verifyChain([second, first])).toThrow('Record 1 of 2');
});

test('the order of keys does not matter, that of items does', () => {
  expect(hashRecord({ a: 1, b: { c: 2, d: undefined, e: 3 } })).toBe(hashRecord({ b: { e: 3, c: 2 }, a: 1 }));
  expect(hashRecord({ a: [1, 2] })).not.toBe(hashRecord({ a: [2, 1] }));
});

test('a record that breaks its schema is not sealed', () => {
  expect(() => seal(schema, { note: 1 })).toThrow('expected string');
});
