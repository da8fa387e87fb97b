import type { Field, Name, Node } from '../../analysis/ir.ts';
import * as ir from '../../analysis/ir-builder.ts';
import type { Syntax } from '../../analysis/syntax.ts';
import type { Span } from '../../model/span.ts';
import { builtin, codeIn, type Lowering, lowerClass } from './lowering.ts';

const PLACE = /^(?:variable_name|subscript_expression|member_access_expression|scoped_property_access_expression)$/;
const SUPERGLOBAL = /^\$(?:_[A-Z]+|GLOBALS)$/;

function lowerProperty(file: Lowering, node: Syntax): Field {
  const object = file.lower(node.field('object'));
  const name = node.field('name');
  if (!name || name.type === 'name') return ir.field(node, object, `$${name?.text}`);
  return ir.field(node, object, ir.template(name, [ir.constant(name, '$'), file.lower(name)]));
}

function lowerSubscript(file: Lowering, node: Syntax): Node {
  const [object, index] = node.children;
  const key = index ? file.lower(index) : ir.unknown(node);
  switch (object?.text ?? '') {
    case '$GLOBALS':
      if (key.op !== 'constant') break;
      file.body.globals.add(String(key.value));
      return ir.name(node, `$GLOBALS ${key.value}`);
    case '$_SERVER':
      return builtin(node, '%server', key);
    case '$_SESSION':
      return builtin(node, '%session', key);
  }
  return ir.field(node, file.lower(object), key);
}

function assignTo(file: Lowering, at: Span, target: Name | Field, value: Node): Node {
  if (target.op === 'field' || file.body.shared.has(target.name)) return ir.assign(at, target, value);
  file.body.locals.add(target.name);
  return ir.assign(at, target, value, 'local');
}

/** Writing an element makes an array of whatever is not one yet. */
function lowerArrayToWrite(file: Lowering, node: Syntax | undefined, kind: 'list' | 'map', before: Node[]): Node {
  const array = file.lower(node);
  if (!node || !PLACE.test(node.type) || SUPERGLOBAL.test(node.text)) return array;
  if (array.op !== 'name') return lowerWrite(file, node, node, builtin(node, `%${kind}`, array));
  // By name, so that fixers see neither a read nor an assignment of the variable.
  if (!file.body.shared.has(array.name)) file.body.locals.add(array.name);
  before.push(builtin(node, `%${kind}-in`, ir.constant(node, array.name)));
  return array;
}

function lowerDestructuring(file: Lowering, at: Span, target: Syntax, value: Node): Node {
  return ir.withTemporary(at, value, (array) => {
    const writes: Node[] = [];
    let position = 0;
    let offset = target.start;
    for (const [index, item] of target.all.entries()) {
      if (!item.named) continue;
      // The grammar keeps no node for a skipped position.
      position += target.source.slice(offset, item.start).split(',').length - 1;
      offset = item.end;
      if (target.all[index + 1]?.type === '=>') continue;
      const key =
        target.all[index - 1]?.type === '=>' ? file.lower(target.all[index - 2]) : ir.constant(item, position);
      writes.push(lowerWrite(file, item, item, ir.field(item, array, key)));
    }
    return [...writes, array];
  });
}

/** Stores a value in a variable, an element, a property or a list of them. */
export function lowerWrite(file: Lowering, at: Span, target: Syntax | undefined, value: Node): Node {
  if (!target) return value;
  if (target.type === 'by_ref') return lowerWrite(file, at, target.first, value);
  if (target.type === 'list_literal') return lowerDestructuring(file, at, target, value);
  const [object, index] = target.children;
  if (target.type === 'subscript_expression' && object?.text !== '$GLOBALS') {
    if (index && object?.text === '$_SESSION') return builtin(at, '%session', file.lower(index), value);
    // One object stands for each of these in every request, so what a request writes to it is not kept.
    if (/^\$_(?:SERVER|FILES)\b/.test(target.text)) return value;
    const before: Node[] = [];
    const array = lowerArrayToWrite(file, object, index ? 'map' : 'list', before);
    const write = index
      ? ir.assign(at, ir.field(target, array, file.lower(index)), value)
      : ir.methodCall(at, array, 'append', [value]);
    return before.length > 0 ? ir.block(at, [...before, write]) : write;
  }
  const place = file.lower(target);
  if (place.op === 'name' || place.op === 'field') return assignTo(file, at, place, value);
  return target.type === 'dynamic_variable_name' ? builtin(at, '%variable', file.lower(target.first), value) : value;
}

export function variables(file: Lowering): ir.Lowerings {
  const { lower } = file;
  const assignment = (node: Syntax) => {
    const target = node.field('left');
    const write = lowerWrite(file, node, target, lower(node.field('right')));
    const element = file.elements.findLast(({ written }) => written === target?.text.replace(/\s/g, ''));
    if (!element) return write;
    element.isWritten = true;
    return ir.declare(node, element.held, write);
  };

  return {
    variable_name: (node) => ir.name(node, node.text),
    dynamic_variable_name(node) {
      const inner = node.first;
      const [name, index] = inner?.type === 'subscript_expression' ? inner.children : [inner];
      // `"${name}"` and `"${name['key']}"` are older spellings of `"{$name}"`.
      if (name?.type !== 'name') return builtin(node, '%variable', lower(inner));
      const variable = ir.name(node, `$${name.text}`);
      return index ? ir.field(node, variable, lower(index)) : variable;
    },
    subscript_expression: (node) => lowerSubscript(file, node),
    member_access_expression: (node) => lowerProperty(file, node),
    nullsafe_member_access_expression: (node) => lowerProperty(file, node),
    scoped_property_access_expression: (node) =>
      ir.field(node, lowerClass(file, node.field('scope')), node.field('name')?.text ?? ''),
    class_constant_access_expression(node) {
      const [scope, name] = node.children;
      const type = lowerClass(file, scope);
      return name?.text === 'class' ? type : ir.field(node, type, `#${name?.text}`);
    },
    assignment_expression: assignment,
    reference_assignment_expression(node) {
      const pair = node.children;
      if (!pair.every(({ type, text }) => type === 'variable_name' && !SUPERGLOBAL.test(text))) return assignment(node);
      return builtin(node, '%alias', ...pair.map((each) => ir.constant(each, each.text)));
    },
    update_expression(node) {
      const target = node.field('argument');
      return lowerWrite(file, node, target, ir.operator(node, 'numeric'));
    },
    global_declaration: (node) =>
      ir.block(
        node,
        codeIn(node).map((each) => builtin(each, 'global', ir.constant(each, each.text))),
      ),
    function_static_declaration: (node) => ir.block(node, codeIn(node).map(lower)),
    static_variable_declaration(node) {
      // An earlier call may have left anything in it.
      const initial = node.field('value') ? [lower(node.field('value'))] : [];
      return lowerWrite(file, node, node.field('name'), ir.operator(node, 'either', ir.unknown(node), ...initial));
    },
    unset_statement(node) {
      const plain = codeIn(node).filter(({ type }) => type === 'variable_name');
      return ir.block(
        node,
        plain.map((each) => builtin(each, 'unset', ir.constant(each, each.text))),
      );
    },
  };
}
