import type { Argument, Entry, Node, OperatorName } from '../../analysis/ir.ts';
import * as ir from '../../analysis/ir-builder.ts';
import type { Syntax } from '../../analysis/syntax.ts';
import { decodeLiteral, prefixOf } from './literals.ts';
import type { Lower } from './lower.ts';
import { lowerBinding } from './lower-targets.ts';

const COMPARISONS: Record<string, OperatorName> = {
  is: '==',
  'is not': '!=',
  '<>': '!=',
  '==': '==',
  '!=': '!=',
  '<': '<',
  '<=': '<=',
  '>': '>',
  '>=': '>=',
};
const ARITHMETIC: Record<string, OperatorName> = { '-': '-', '*': '*', '/': '/', '//': '//', '%': '%' };

/** The operands of a chain of one operator, which the grammar nests to the left. */
export function chainOf(node: Syntax): Syntax[] {
  const operator = node.field('operator')?.type;
  const operands: Syntax[] = [];
  let left: Syntax | undefined = node;
  for (; left?.type === node.type && left.field('operator')?.type === operator; left = left.field('left')) {
    operands.push(left.field('right') ?? left);
  }
  return [...(left ? [left] : []), ...operands.toReversed()];
}

/** `folder in path.parents` is how `path.is_relative_to(folder)` was written before Python 3.9. */
function membership(node: Syntax, [item, collection]: readonly Node[]): Node {
  if (!item || !collection) return ir.unknown(node);
  const isParents = collection.op === 'field' && collection.key === 'parents';
  return isParents
    ? ir.methodCall(node, collection.object, 'is_relative_to', [item])
    : ir.operator(node, 'in', item, collection);
}

export function lowerOperation(lower: Lower, node: Syntax, operator: string): Node {
  const right = node.field('right');
  if (operator === '+') {
    const operands = node.type === 'binary_operator' ? chainOf(node) : [node.field('left'), right];
    return ir.template(node, operands.map(lower), true);
  }
  const [left, value] = [lower(node.field('left')), lower(right)];
  if (operator === '%' && value.op === 'collection' && value.entries.every(({ key }) => typeof key !== 'object')) {
    const args = value.entries.map(({ key, value: item }) => ({
      value: item,
      name: typeof key === 'string' ? key : undefined,
    }));
    return ir.call(node, ir.field(node, left, '%'), args);
  }
  return ir.operator(node, ARITHMETIC[operator] ?? 'numeric', left, value);
}

export function expressions(lower: Lower): ir.Lowerings {
  const inner = (node: Syntax) => lower(node.first);
  const number = (node: Syntax) => {
    const value = Number(node.text.replaceAll('_', ''));
    return Number.isFinite(value) ? ir.constant(node, value) : ir.operator(node, 'numeric');
  };

  const stringParts = (node: Syntax): Node[] => {
    if (node.type === 'concatenated_string') return node.children.flatMap(stringParts);
    const prefix = prefixOf(node.first?.text ?? '');
    return node.children.flatMap((part) => {
      if (part.type === 'string_content') return ir.constant(part, decodeLiteral(part.text, prefix));
      if (part.type !== 'interpolation') return [];
      const value = lower(part.field('expression'));
      if (part.field('type_conversion')?.text === '!r') return ir.call(value, ir.name(value, 'repr'), [{ value }]);
      return /[dfeg%]$/.test(part.field('format_specifier')?.text ?? '') ? ir.operator(value, 'numeric', value) : value;
    });
  };
  const string = (node: Syntax): Node => {
    const [opening, content] = node.all;
    if (node.all.length === 3 && opening && content?.type === 'string_content')
      return ir.constant(node, decodeLiteral(content.text, prefixOf(opening.text)));
    const parts = stringParts(node);
    const texts = parts.flatMap((part) => (part.op === 'constant' ? [String(part.value)] : []));
    return texts.length === parts.length ? ir.constant(node, texts.join('')) : ir.template(node, parts);
  };

  const argument = (node: Syntax): Argument => {
    if (node.type === 'keyword_argument') return { name: node.field('name')?.text, value: lower(node.field('value')) };
    if (node.type === 'list_splat') return { spread: 'list', value: inner(node) };
    return node.type === 'dictionary_splat' ? { spread: 'map', value: inner(node) } : { value: lower(node) };
  };
  const entry = (node: Syntax): Entry => {
    if (node.type.endsWith('splat')) return { spread: true, value: inner(node) };
    if (node.type !== 'pair') return { value: lower(node) };
    const key = lower(node.field('key'));
    return { key: key.op === 'constant' ? String(key.value) : key, value: lower(node.field('value')) };
  };
  const list = (node: Syntax) => ir.collection(node, 'list', node.children.map(entry));

  const comprehension = (node: Syntax): Node => {
    const [body, ...clauses] = node.children;
    const isMap = body?.type === 'pair';
    const built = ir.withTemporary(node, ir.collection(node, isMap ? 'map' : 'list', []), (result) => {
      const add = isMap
        ? ir.assign(body, ir.field(body, result, lower(body.field('key'))), lower(body.field('value')))
        : ir.methodCall(node, result, 'append', [lower(body)]);
      const nested = clauses.reduceRight<Node>((rest, clause) => {
        if (clause.type === 'if_clause') return ir.branch(clause, inner(clause), rest);
        const item = ir.operator(clause, 'iterate', lower(clause.field('right')));
        return ir.loop(
          clause,
          undefined,
          ir.block(clause, [lowerBinding(lower, clause, clause.field('left'), item), rest]),
        );
      }, add);
      return [nested, result];
    });
    return { ...built, scoped: true };
  };

  const comparison = (node: Syntax): Node => {
    const operands = node.children.map(lower);
    const tests = node.fields('operators').map(({ type }, index) => {
      const pair = operands.slice(index, index + 2);
      if (type === 'in') return membership(node, pair);
      if (type === 'not in') return ir.operator(node, 'not', membership(node, pair));
      return ir.operator(node, COMPARISONS[type] ?? 'numeric', ...pair);
    });
    return tests.length === 1 && tests[0] ? tests[0] : ir.operator(node, 'and', ...tests);
  };

  const subscript = (node: Syntax): Node => {
    const key = node.field('subscript');
    // An alias of a type stands for the type, unless a dependency supplies the value.
    if (node.field('value')?.text === 'Annotated' && !/\b(?:Depends|Security)\(/.test(node.text)) return lower(key);
    const object = lower(node.field('value'));
    if (key?.type !== 'slice') return ir.field(node, object, lower(key));
    const [from, to] = key.text.split(':');
    const bounds = key.children.map(lower);
    if (from?.trim() === '') bounds.unshift(ir.constant(key, 0));
    if (to?.trim() === '' && bounds.length > 1) bounds.splice(1, 0, ir.constant(key, null));
    return ir.methodCall(node, object, '[:]', bounds);
  };

  return {
    identifier: (node) => ir.name(node, node.text),
    integer: number,
    float: number,
    true: (node) => ir.constant(node, true),
    false: (node) => ir.constant(node, false),
    none: (node) => ir.constant(node, null),
    ellipsis: (node) => ir.unknown(node),
    string,
    concatenated_string: string,
    attribute: (node) => ir.field(node, lower(node.field('object')), node.field('attribute')?.text ?? ''),
    subscript,
    call(node) {
      const callee = node.field('function');
      const list = node.field('arguments');
      if (callee?.text === 'super') return ir.operator(node, 'super');
      const args = list?.type === 'generator_expression' ? [list] : (list?.children ?? []);
      return ir.call(node, lower(callee), args.map(argument));
    },
    parenthesized_expression: inner,
    await: inner,
    list_splat: inner,
    binary_operator: (node) => lowerOperation(lower, node, node.field('operator')?.type ?? ''),
    boolean_operator: (node) => ir.operator(node, node.child('and') ? 'and' : 'or', ...chainOf(node).map(lower)),
    not_operator: (node) => ir.operator(node, 'not', lower(node.field('argument'))),
    unary_operator(node) {
      const value = lower(node.field('argument'));
      const isNegative = node.child('-') && value.op === 'constant' && typeof value.value === 'number';
      return isNegative ? ir.constant(node, -Number(value.value)) : ir.operator(node, 'numeric', value);
    },
    comparison_operator: comparison,
    conditional_expression(node) {
      const [consequent, test, alternative] = node.children;
      return ir.branch(node, lower(test), lower(consequent), lower(alternative));
    },
    named_expression: (node) => lowerBinding(lower, node, node.field('name'), lower(node.field('value'))),
    yield: (node) =>
      ir.jump(
        node,
        'yield',
        node.child('from') ? ir.operator(node, 'element', inner(node)) : node.first && inner(node),
      ),
    list,
    tuple: list,
    set: list,
    expression_list: list,
    dictionary: (node) => ir.collection(node, 'map', node.children.map(entry)),
    list_comprehension: comprehension,
    set_comprehension: comprehension,
    dictionary_comprehension: comprehension,
    generator_expression: comprehension,
  };
}
