import type { Node } from '../../analysis/ir.ts';
import * as ir from '../../analysis/ir-builder.ts';
import type { Syntax } from '../../analysis/syntax.ts';

// A type is an `import` of its name as written, which the linker resolves. So a property can share its type's name.

/** Declared text gets this type, which has no members: `String` has, and text must stay plain to the solver. */
export const TEXT_TYPE = 'string';
export const NUMBER_TYPE = 'System.ValueType';
export const CONTAINER_TYPE = '[]';

const NUMBER =
  /^(?:u?(?:int|long|short)|float|double|decimal|bool|U?Int(?:16|32|64)|Single|Double|Decimal|Boolean|Guid|Date(?:Time|TimeOffset|Only)|Time(?:Span|Only))$/;
const WRAPPER = /^(?:Task|ValueTask|Nullable)$/;
const CONTAINER =
  /^(?:I?(?:ReadOnly|Immutable|Sorted|Linked|Concurrent|Hash|Async|Frozen)?(?:List|Set|Collection|Enumerable|Array|Queue|Stack|Span|Memory|Dictionary)|StringValues)$/;
const SAYS_NOTHING = /^(?:var|object|Object|dynamic|void|char|s?byte|Func|Action|Task|T\d?)$/;
const KEYWORDS: Record<string, string> = {
  string: 'System.String',
  char: 'System.Char',
  object: 'System.Object',
  bool: 'System.Boolean',
};

/** The names in `A.B<T>.C`, if that is all that the node is. */
export function segmentsOf(node: Syntax | undefined): string[] | undefined {
  switch (node?.type) {
    case 'identifier':
    case 'predefined_type':
      return [node.text.replace('@', '')];
    case 'generic_name':
    case 'nullable_type':
    case 'primary_constructor_base_type':
      return segmentsOf(node.first);
    case 'alias_qualified_name':
      return segmentsOf(node.field('name'));
    case 'qualified_name':
    case 'member_access_expression': {
      const [before, last] = [segmentsOf(node.all[0]), segmentsOf(node.field('name'))];
      return before && last && [...before, ...last];
    }
    default:
      return undefined;
  }
}

export function simpleName(type: Syntax | undefined): string {
  return segmentsOf(type)?.at(-1) ?? '';
}

export function typeArgumentsOf(type: Syntax | undefined): Syntax[] {
  if (type?.type === 'nullable_type') return typeArgumentsOf(type.first);
  return (type?.field('name') ?? type)?.child('type_argument_list')?.children ?? [];
}

/** The type of what `await` gives. */
export function awaited(type: Syntax | undefined): Syntax | undefined {
  return WRAPPER.test(simpleName(type)) ? typeArgumentsOf(type)[0] : type;
}

export function lowerClassName(type: Syntax | undefined): Node | undefined {
  const name = segmentsOf(type)?.join('.');
  if (!type || !name) return undefined;
  return ir.importOf(type, type.type === 'predefined_type' ? (KEYWORDS[name] ?? 'System.Int32') : name);
}

/** What a declared type tells the solver. A list of numbers counts as a number. */
export function lowerType(written: Syntax | undefined): Node | undefined {
  const type = awaited(written?.type === 'nullable_type' ? written.first : written);
  if (!type) return undefined;
  const name = simpleName(type);
  if (NUMBER.test(name)) return ir.importOf(type, NUMBER_TYPE);
  if (name === 'string' || name === 'String') return ir.importOf(type, TEXT_TYPE);
  if (type.type === 'array_type' || CONTAINER.test(name)) {
    const elements = type.type === 'array_type' ? type.fields('type') : typeArgumentsOf(type);
    const isNumeric = elements.length > 0 && elements.every((element) => NUMBER.test(simpleName(element)));
    return ir.importOf(type, isNumeric ? NUMBER_TYPE : CONTAINER_TYPE);
  }
  return SAYS_NOTHING.test(name) ? undefined : lowerClassName(type);
}

/** A type's name as the source spells it, or one of the three names above. */
export function nameOfType(type: Node | undefined): string {
  return type?.op === 'import' ? type.module : '';
}

/** A value with its declared type. Text and containers need none. */
export function declaredAs(type: Node | undefined, value: Node): Node {
  const name = nameOfType(type);
  return name === TEXT_TYPE || name === CONTAINER_TYPE || value.op === 'constant'
    ? value
    : ir.typed(value, type, value);
}
