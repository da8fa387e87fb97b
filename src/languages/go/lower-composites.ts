import type { Node } from '../../analysis/ir.ts';
import * as ir from '../../analysis/ir-builder.ts';
import type { Span } from '../../model/span.ts';
import type { Syntax } from '../../analysis/syntax.ts';
import { intrinsic } from './intrinsics.ts';
import type { Lower } from './lower.ts';
import { bareType, isSequence } from './lower-types.ts';

interface Element {
  key: Syntax | undefined;
  value: Syntax | undefined;
}

function elementsOf(body: Syntax | undefined): Element[] {
  return (body?.children ?? []).map((element) =>
    element.type === 'keyed_element'
      ? { key: element.field('key')?.first, value: element.field('value')?.first }
      : { key: undefined, value: element.first },
  );
}

export function composites(lower: Lower): ir.Lowerings {
  const literal = (at: Span, written: Syntax | undefined, body: Syntax | undefined): Node => {
    const type = bareType(written);
    const elements = elementsOf(body);
    // An inner literal may leave its type out.
    const inner = type?.field('element') ?? type?.field('value');
    const valueOf = ({ value }: Element) =>
      value?.type === 'literal_value' ? literal(value, inner, value) : lower(value);

    const isKeyed = elements.some(({ key }) => key);
    if (isSequence(type) || (!type && !isKeyed)) return ir.list(at, elements.map(valueOf));
    const isMap = type?.type === 'map_type' || elements.some(({ key }) => key && key.type !== 'identifier');
    if (isMap || !type) {
      const entries = elements.map((each) => ({ key: isMap ? lower(each.key) : each.key?.text, value: valueOf(each) }));
      return ir.collection(at, 'map', entries);
    }
    const args = elements.map((element) => ({ name: element.key?.text, value: valueOf(element) }));
    const made = ir.call(at, lower(type), args, true);
    return isKeyed ? intrinsic(at, 'promoted', made) : made;
  };

  return {
    composite_literal: (node) => literal(node, node.field('type'), node.field('body')),
    literal_value: (node) => literal(node, undefined, node),
  };
}
