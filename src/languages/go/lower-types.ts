import type { Node } from '../../analysis/ir.ts';
import * as ir from '../../analysis/ir-builder.ts';
import type { Syntax } from '../../analysis/syntax.ts';
import { intrinsic } from './intrinsics.ts';

const SAYS_NOTHING = /^(?:string|error|any)$/;
const WIDE_NUMBER = /^(?:u?int(?:16|32|64)?|float(?:32|64)|bool)$/;
const SEQUENCE = /^(?:slice|array|implicit_length_array|channel)_type$/;

/** A type without its pointers, brackets and type arguments. */
export function bareType(type: Syntax | undefined): Syntax | undefined {
  if (type?.type === 'generic_type') return bareType(type.field('type'));
  return type && /^(?:pointer_type|parenthesized_type|type_elem)$/.test(type.type) ? bareType(type.first) : type;
}

export function typeName(type: Syntax | undefined): string {
  const bare = bareType(type);
  return (bare?.field('name') ?? bare)?.text ?? '';
}

export function isSequence(type: Syntax | undefined): boolean {
  return SEQUENCE.test(type?.type ?? '');
}

/** A reference to a type, if it says something about its values. */
export function lowerType(written: Syntax | undefined): Node | undefined {
  const type = bareType(written);
  if (type?.type === 'type_identifier') return SAYS_NOTHING.test(type.text) ? undefined : ir.name(type, type.text);
  if (type?.type === 'qualified_type') {
    return ir.field(type, ir.name(type, type.field('package')?.text ?? ''), typeName(type));
  }
  // A slice of numbers is as harmless as one number. Bytes and runes are text.
  const element = isSequence(type) ? type?.field('element') : undefined;
  return element && WIDE_NUMBER.test(element.text) ? lowerType(element) : undefined;
}

export function elementType(type: Syntax | undefined): Node | undefined {
  const element = isSequence(type) ? type?.field('element') : undefined;
  return element && !/^(?:byte|rune|uint8)$/.test(element.text) ? lowerType(element) : undefined;
}

/** The value of a variable that is declared with nothing but its type. */
export function zeroValue(at: Syntax, type: Syntax | undefined, lower: (node: Syntax) => Node): Node {
  if (type?.text === 'string') return ir.constant(at, '');
  if (type?.text === 'bool') return ir.constant(at, false);
  if (type?.text === 'error') return ir.constant(at, null);
  if (type?.type === 'map_type') return ir.collection(at, 'map', []);
  const element = elementType(type);
  if (isSequence(type)) return element ? intrinsic(at, 'sliceOf', element) : ir.list(at, []);
  const reference = type?.type === 'struct_type' ? lower(type) : lowerType(type);
  return reference ? intrinsic(at, 'zero', reference) : ir.unknown(at);
}
