import type { Class, Closure, Member, Node, Parameter } from '../../analysis/ir.ts';
import * as ir from '../../analysis/ir-builder.ts';
import type { Syntax } from '../../analysis/syntax.ts';
import type { Lower } from './lower.ts';
import { lowerBinding, lowerKey, lowerType } from './lower-targets.ts';

/** class-validator's decorators for members that can hold no syntax. */
const PLAIN_VALIDATOR =
  /^@Is(?:Int|Number|NumberString|Boolean|Enum|In|UUID|MongoId|Date|DateString|Alpha|Alphanumeric|IP|Positive)\(/;

/** The name that an anonymous function or class is stored under. */
function nameOf(node: Syntax): string {
  const { parent } = node;
  const own = node.field('name');
  if (own || !parent || (node.role !== 'value' && node.role !== 'right')) return own?.text ?? '';
  const holder = parent.field('name') ?? parent.field('key') ?? parent.field('property') ?? parent.field('left');
  const name = holder?.field('property') ?? holder;
  return name?.type.endsWith('identifier') ? name.text : '';
}

export function definitions(lower: Lower): ir.Lowerings {
  const annotationsOf = (decorators: readonly Syntax[]) =>
    decorators.length > 0 ? decorators.map(({ first }) => lower(first)) : undefined;

  /** A parameter. Destructuring it, or keeping it as a property, adds to the `prelude` of the body. */
  const parameter = (node: Syntax, index: number, prelude: Node[]): Parameter => {
    const isTyped = node.type.endsWith('_parameter');
    const whole = isTyped ? node.field('pattern') : node.type === 'assignment_pattern' ? node.field('left') : node;
    const pattern = (whole?.type === 'rest_pattern' ? whole.first : whole) ?? node;
    const name = pattern.type === 'identifier' ? pattern.text : `%${index}`;
    const own = ir.name(pattern, name);
    if (pattern.type !== 'identifier') prelude.push(lowerBinding(lower, pattern, pattern, own, 'local'));
    if (node.child('accessibility_modifier') ?? node.child('readonly')) {
      prelude.push(ir.assign(node, ir.field(node, ir.name(node, 'this'), name), own));
    }
    const fallback = isTyped
      ? node.field('value')
      : node.type === 'assignment_pattern'
        ? node.field('right')
        : undefined;
    return {
      start: pattern.start,
      end: pattern.end,
      name,
      type: lowerType(node.field('type')),
      fallback: fallback && lower(fallback),
      rest: whole?.type === 'rest_pattern' ? 'list' : undefined,
      annotations: annotationsOf(node.fields('decorator')),
    };
  };

  const closure = (node: Syntax, decorators: readonly Syntax[] = []): Closure => {
    const prelude: Node[] = [];
    const written = node.field('parameters')?.children ?? node.fields('parameter');
    const parameters = written
      .filter((each) => each.field('pattern')?.type !== 'this')
      .map((each, index) => parameter(each, index, prelude));
    const body = node.field('body');
    const lowered = body && (body.type === 'statement_block' ? lower(body) : ir.jump(body, 'return', lower(body)));
    return {
      op: 'closure',
      start: node.start,
      end: node.end,
      name: nameOf(node),
      parameters,
      receiver: node.type === 'arrow_function' ? undefined : 'this',
      body: lowered && prelude.length > 0 ? ir.block(node, [...prelude, lowered]) : lowered,
      returns: lowerType(node.field('return_type')),
      annotations: annotationsOf([...decorators, ...node.fields('decorator')]),
      kind: node.child('get') ? 'getter' : node.child('static') ? 'static' : undefined,
    };
  };

  const members = (body: Syntax | undefined): Member[] => {
    let decorators: Syntax[] = [];
    return (body?.children ?? []).flatMap((node): Member[] => {
      const above = decorators;
      decorators = node.type === 'decorator' ? [...above, node] : [];
      const { start, end } = node;
      const key = lowerKey(lower, node.field('name') ?? node.field('property'));
      const name = typeof key === 'string' ? key : `%${start}`;
      if (node.type === 'method_definition' || node.type === 'abstract_method_signature') {
        return [{ start, end, name: node.child('set') ? `${name}=` : name, value: closure(node, above) }];
      }
      if (node.type === 'class_static_block')
        return [{ start, end, name: `%${start}`, value: lower(node.field('body')) }];
      if (!node.type.endsWith('field_definition')) return [];
      const value = node.field('value');
      const perInstance = node.child('static') ? undefined : 'this';
      const isPlain = [...above, ...node.fields('decorator')].some(({ text }) => PLAIN_VALIDATOR.test(text));
      if (isPlain && !value) return [{ start, end, name, value: ir.operator(node, 'numeric'), perInstance }];
      return [{ start, end, name, value: value && lower(value), type: lowerType(node.field('type')), perInstance }];
    });
  };

  const type = (node: Syntax): Class => {
    const heritage = node.child('class_heritage');
    const base = heritage?.child('extends_clause')?.field('value') ?? (heritage?.child('extends') && heritage.first);
    return {
      op: 'class',
      start: node.start,
      end: node.end,
      name: nameOf(node),
      bases: base ? [lower(base)] : [],
      members: members(node.field('body')),
      annotations: annotationsOf([...(node.parent?.fields('decorator') ?? []), ...node.fields('decorator')]),
    };
  };

  const anonymous = (node: Syntax) => closure(node);
  /** A function expression can call itself by a name that nothing outside it sees. */
  const selfAware = (node: Syntax): Node => {
    const name = node.field('name')?.text;
    if (!name || !node.field('body')?.text.includes(`${name}(`)) return closure(node);
    return ir.block(node, [ir.declare(node, name, closure(node))], true);
  };
  const hoisted = (node: Syntax) => ir.declare(node, nameOf(node), closure(node), 'lazy');
  const declared = (node: Syntax) => ir.declare(node, nameOf(node), type(node));
  return {
    arrow_function: anonymous,
    function_expression: selfAware,
    generator_function: anonymous,
    method_definition: anonymous,
    function_declaration: hoisted,
    generator_function_declaration: hoisted,
    class: type,
    class_declaration: declared,
    abstract_class_declaration: declared,
    enum_declaration(node) {
      const entries = (node.field('body')?.children ?? []).map((item) => ({
        key: lowerKey(lower, item.field('name') ?? item),
        value: item.field('value') ? lower(item.field('value')) : ir.operator(item, 'numeric'),
      }));
      return ir.declare(node, nameOf(node), ir.collection(node, 'map', entries));
    },
  };
}
