import type { Node } from '../../analysis/ir.ts';
import * as ir from '../../analysis/ir-builder.ts';
import type { Syntax } from '../../analysis/syntax.ts';
import type { Span } from '../../model/span.ts';

/** Declared text gets this type, which has no members: `String` has, and text must stay plain to the solver. */
export const TEXT_TYPE = 'java.lang.CharSequence';

/** Numbers, and other types whose text can hold no syntax. */
const NUMBER =
  /^(?:int|long|short|float|double|boolean|Integer|Long|Short|Float|Double|Boolean|BigDecimal|UUID|Date|Instant|Local(?:Date|Time|DateTime)|(?:Zoned|Offset)DateTime)$/;
const CONTAINER =
  /^(?:\w*List|\w*Set|Collection|Iterable|Iterator|Enumeration|Optional|Stream|\w*Queue|\w*Deque|Mono|Flux|CompletableFuture)$/;
const SAYS_NOTHING = /^(?:var|Object|void|char|byte|Character|Byte|\w*Map|Hashtable|Vector|Stack|[A-Z]\d?)$/;
const PACKAGE_ROOT = /^(?:javax?|jakarta|org|com|net|io)$/;

/** The names in `a.b.c`, if that is all that the node is. */
export function segmentsOf(node: Syntax | undefined): string[] | undefined {
  if (!node) return undefined;
  if (node.type === 'identifier' || node.type === 'type_identifier') return [node.text];
  if (node.type === 'generic_type') return segmentsOf(node.first);
  if (node.type !== 'field_access' && !node.type.startsWith('scoped_')) return undefined;
  const last = node.children.at(-1);
  const before = last?.type.endsWith('identifier') ? segmentsOf(node.first) : undefined;
  return before && last && [...before, last.text];
}

/** Whether a dotted name in an expression starts with a package rather than with a variable. */
export function startsWithPackage(segments: readonly string[]): boolean {
  const first = segments.findIndex((segment) => /^[A-Z]/.test(segment));
  return first > 0 && (/[a-z]/.test(segments[first] ?? '') || (first > 1 && PACKAGE_ROOT.test(segments[0] ?? '')));
}

/** A class or one of its members. The first capitalised name is taken for the class, as Java's conventions have it. */
export function qualified(at: Span, segments: readonly string[]): Node {
  const found = segments.findIndex((segment) => /^[A-Z]/.test(segment));
  const length = found < 0 ? segments.length : found + 1;
  const name = segments.slice(0, length).join('.');
  return ir.fieldPath(at, length === 1 ? ir.name(at, name) : ir.importOf(at, name), segments.slice(length));
}

export function lowerClassName(type: Syntax | undefined): Node | undefined {
  const segments = segmentsOf(type?.type === 'annotated_type' ? type.children.at(-1) : type);
  return type && segments && qualified(type, segments);
}

export function simpleName(type: Syntax | undefined): string {
  return segmentsOf(type)?.at(-1) ?? type?.text ?? '';
}

/** What a declared type tells the solver. A container of numbers counts as a number; other containers say nothing. */
export function lowerType(type: Syntax | undefined): Node | undefined {
  if (!type) return undefined;
  const name = simpleName(type);
  if (NUMBER.test(name)) return ir.importOf(type, 'java.lang.Number');
  if (name === 'String') return ir.importOf(type, TEXT_TYPE);
  if (type.type === 'array_type' || CONTAINER.test(name)) {
    const element = type.field('element') ?? type.child('type_arguments')?.first;
    return NUMBER.test(simpleName(element)) ? lowerType(element) : undefined;
  }
  return SAYS_NOTHING.test(name) ? undefined : lowerClassName(type);
}

export function isTextType(type: Node | undefined): boolean {
  return type?.op === 'import' && type.module === TEXT_TYPE;
}

/** A value with its declared type. Text needs none. */
export function declaredAs(type: Node | undefined, value: Node): Node {
  return isTextType(type) || value.op === 'constant' ? value : ir.typed(value, type, value);
}
