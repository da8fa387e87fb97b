import type { Node } from '../../analysis/ir.ts';
import * as ir from '../../analysis/ir-builder.ts';
import type { Syntax } from '../../analysis/syntax.ts';
import type { Span } from '../../model/span.ts';
import type { Lower } from './lower.ts';

/** The key of a property, method or pattern: its name, or the expression that computes it. */
export function lowerKey(lower: Lower, key: Syntax | undefined): string | Node {
  if (!key || key.type.endsWith('identifier') || key.type.endsWith('identifier_pattern')) return key?.text ?? '';
  const value = lower(key.type === 'computed_property_name' ? key.first : key);
  return value.op === 'constant' ? String(value.value) : value;
}

/** Assigns a value to a name, a member or a destructuring pattern. */
export function lowerBinding(lower: Lower, at: Span, target: Syntax | undefined, value: Node, declare?: 'local'): Node {
  const bind = (item: Syntax | undefined, part: Node) => lowerBinding(lower, item ?? at, item, part, declare);
  switch (target?.type) {
    case 'object_pattern':
      return ir.withTemporary(target, value, (held) =>
        target.children.map((item) => {
          if (item.type === 'rest_pattern') return bind(item.first, held);
          const key = lowerKey(lower, item.field('key') ?? item.field('left') ?? item);
          return bind(item.field('value') ?? item, ir.field(item, held, key));
        }),
      );
    case 'array_pattern':
      return ir.withTemporary(target, value, (held) => {
        const hasGaps = /[[,]\s*,/.test(target.text);
        return target.children.map((item, index) => {
          if (item.type === 'rest_pattern') return bind(item.first, held);
          return bind(
            item,
            hasGaps ? ir.operator(item, 'element', held) : ir.field(item, held, ir.constant(item, index)),
          );
        });
      });
    case 'assignment_pattern':
    case 'object_assignment_pattern':
      return bind(target.field('left'), ir.operator(target, 'coalesce', value, lower(target.field('right'))));
    case 'shorthand_property_identifier_pattern':
      return ir.assign(at, ir.name(target, target.text), value, declare);
    default: {
      const lowered = lower(target);
      const place = lowered.op === 'typed' ? lowered.value : lowered;
      if (place.op === 'field') return ir.assign(at, place, value);
      return place.op === 'name' ? ir.assign(at, place, value, declare) : value;
    }
  }
}

/** The class that a type names, if it names one. `number` and the like promise nothing at run time. */
export function lowerType(type: Syntax | undefined): Node | undefined {
  switch (type?.type) {
    case 'type_annotation':
    case 'parenthesized_type':
      return lowerType(type.first);
    case 'type_identifier':
    case 'identifier':
      return ir.name(type, type.text);
    case 'nested_type_identifier': {
      const [root = '', ...keys] = type.text.split('.');
      return ir.fieldPath(type, ir.name(type, root), keys);
    }
    case 'generic_type': {
      const name = type.field('name');
      return name?.text === 'Promise' ? lowerType(type.field('type_arguments')?.first) : lowerType(name);
    }
    case 'union_type':
    case 'intersection_type':
      return type.children.map(lowerType).find(Boolean);
    default:
      return undefined;
  }
}
