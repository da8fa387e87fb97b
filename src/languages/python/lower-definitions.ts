import type { Class, Closure, Member, Node, Parameter } from '../../analysis/ir.ts';
import * as ir from '../../analysis/ir-builder.ts';
import type { Syntax } from '../../analysis/syntax.ts';
import type { Lower } from './lower.ts';

/** Generic types that stand for, or hold, their first argument. */
const TRANSPARENT = /(?:^|\.)(?:Optional|Annotated|Final|Awaitable|Iterator|Generator|AsyncIterator|AsyncGenerator)$/;
const COLLECTION = /(?:^|\.)(?:[Ll]ist|[Ss]et|Sequence)$/;

function genericParts(type: Syntax): { name: Syntax; args: Syntax[] } | undefined {
  const name = type.type === 'generic_type' || type.type === 'subscript' ? type.first : undefined;
  return name && { name, args: type.child('type_parameter')?.children ?? type.fields('subscript') };
}

function bare(type: Syntax | undefined): Syntax | undefined {
  return type?.type === 'type' ? type.first : type;
}

/** The class that an annotation names, if it names one. */
export function lowerType(lower: Lower, annotation: Syntax | undefined): Node | undefined {
  const type = bare(annotation);
  if (!type) return undefined;
  if (type.type === 'identifier' || type.type === 'attribute') return lower(type);
  const generic = genericParts(type);
  if (type.type === 'binary_operator' || type.type === 'union_type' || generic?.name.text.endsWith('Union')) {
    const options = (generic?.args ?? type.children).filter(({ text }) => text !== 'None');
    return options.length === 1 ? lowerType(lower, options[0]) : undefined;
  }
  if (!generic) return undefined;
  const holdsNumbers = COLLECTION.test(generic.name.text) && /^(?:int|float)$/.test(generic.args[0]?.text ?? '');
  return holdsNumbers || TRANSPARENT.test(generic.name.text) ? lowerType(lower, generic.args[0]) : lower(generic.name);
}

export function definitions(lower: Lower): ir.Lowerings {
  const parameter = (node: Syntax): Parameter[] => {
    const pattern = node.field('name') ?? (node.type === 'typed_parameter' ? node.first : node);
    const name = pattern?.type === 'identifier' ? pattern : pattern?.first;
    if (!pattern || !name) return [];
    const rest =
      pattern.type === 'list_splat_pattern' ? 'list' : pattern.type === 'dictionary_splat_pattern' ? 'map' : undefined;
    const annotation = bare(node.field('type'));
    const generic = annotation && genericParts(annotation);
    const annotations = generic?.name.text.endsWith('Annotated')
      ? generic.args.slice(1).map((each) => lower(bare(each)))
      : undefined;
    const fallback = node.field('value') && lower(node.field('value'));
    return [
      {
        start: name.start,
        end: name.end,
        name: name.text,
        rest,
        type: lowerType(lower, annotation),
        fallback,
        annotations,
      },
    ];
  };

  const decoratorsOf = (node: Syntax) =>
    node.parent?.type === 'decorated_definition' ? node.parent.children.slice(0, -1) : [];

  const closure = (node: Syntax, isMethod: boolean): Closure => {
    const decorators = decoratorsOf(node);
    const has = (pattern: RegExp) => decorators.some(({ text }) => pattern.test(text));
    const parameters = (node.field('parameters')?.children ?? []).flatMap(parameter);
    const takesReceiver = isMethod && !has(/^@staticmethod/) && !parameters[0]?.rest;
    const receiver = takesReceiver ? parameters.shift()?.name : undefined;
    const body = node.field('body');
    const isAbstract =
      isMethod &&
      (has(/abstractmethod/) ||
        (body?.children.at(-1)?.text.startsWith('raise NotImplemented') === true && body.children.length <= 2));
    return {
      op: 'closure',
      start: node.start,
      end: node.end,
      name: node.field('name')?.text ?? '',
      parameters,
      receiver,
      body: isAbstract ? undefined : node.type === 'lambda' ? ir.jump(node, 'return', lower(body)) : lower(body),
      returns: lowerType(lower, node.field('return_type')),
      annotations: decorators.length > 0 ? decorators.map(({ first }) => lower(first)) : undefined,
      kind: has(/^@(?:\w+\.)?(?:cached_)?property/) ? 'getter' : has(/^@classmethod/) ? 'static' : undefined,
    };
  };

  const members = (statement: Syntax): Member[] => {
    const node =
      statement.field('definition') ?? (statement.type === 'expression_statement' ? statement.first : statement);
    if (!node || node.type === 'string' || node.type === 'pass_statement') return [];
    const { start, end } = node;
    const name = (node.field('name') ?? node.field('left'))?.text ?? `%${start}`;
    if (node.type === 'function_definition') {
      const isAccessor = decoratorsOf(node).some(({ text }) => /\.(?:setter|deleter)$/.test(text));
      return [{ start, end, name: isAccessor ? `${name}=` : name, value: closure(node, true) }];
    }
    if (node.type === 'class_definition') return [{ start, end, name, value: type(node) }];
    if (node.type !== 'assignment') return [{ start, end, name: `%${start}`, value: lower(statement) }];
    const value = node.field('right') && lower(node.field('right'));
    const shared = value ? [{ start, end, name, value }] : [];
    if (!node.field('type')) return shared;
    const declared = lowerType(lower, node.field('type'));
    const initial = value?.op === 'constant' ? ir.operator(node, 'either', value, ir.unknown(node)) : value;
    return [...shared, { start, end, name, value: initial, type: declared, perInstance: '%self' }];
  };

  const type = (node: Syntax): Class => {
    const decorators = decoratorsOf(node);
    const bases = (node.field('superclasses')?.children ?? []).flatMap((base) => lowerType(lower, base) ?? []);
    return {
      op: 'class',
      start: node.start,
      end: node.end,
      name: node.field('name')?.text ?? '',
      bases,
      members: (node.field('body')?.children ?? []).flatMap(members),
      annotations: decorators.length > 0 ? decorators.map(({ first }) => lower(first)) : undefined,
    };
  };

  const declared = (definition: Class | Closure) => ir.declare(definition, definition.name, definition);
  return {
    function_definition: (node) => declared(closure(node, false)),
    class_definition: (node) => declared(type(node)),
    decorated_definition: (node) => lower(node.field('definition')),
    lambda: (node) => closure(node, false),
  };
}
