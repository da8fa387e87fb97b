import type { Node } from '../../analysis/ir.ts';
import * as ir from '../../analysis/ir-builder.ts';
import type { Syntax } from '../../analysis/syntax.ts';
import type { Span } from '../../model/span.ts';
import { decodeInterpolated, decodeSingleQuoted } from './literals.ts';
import { builtin, type Lowering } from './lowering.ts';

/** The span between a heredoc's first and last lines. */
export function heredocBody(node: Syntax): Span {
  const start = node.source.indexOf('\n', node.start) + 1;
  const lastBreak = node.source.lastIndexOf('\n', node.field('end_tag')?.start ?? node.end);
  const end = lastBreak - Number(node.source[lastBreak - 1] === '\r');
  return { start: Math.min(start, node.end), end: Math.min(Math.max(start, end), node.end) };
}

export function strings(file: Lowering): ir.Lowerings {
  const interpolated = (node: Syntax, within: Span, children: readonly Syntax[], quote: string): Node => {
    const { source } = node;
    const parts: Node[] = [];
    let start = within.start;
    const literalUpTo = (end: number) => {
      if (start < end) parts.push(ir.constant({ start, end }, decodeInterpolated(source.slice(start, end), quote)));
    };
    for (const child of children) {
      if (child.type === 'string_content' || child.type === 'escape_sequence') continue;
      const isBraced = source[child.start - 1] === '{' && source[child.end] === '}';
      literalUpTo(child.start - Number(isBraced));
      start = child.end + Number(isBraced);
      const [object, key] = child.children;
      // In `"$row[name]"` the key is a string, not a constant.
      const hasBareKey = !isBraced && child.type === 'subscript_expression' && key?.type === 'name';
      parts.push(hasBareKey ? ir.field(child, file.lower(object), ir.constant(key, key.text)) : file.lower(child));
    }
    if (parts.length === 0) return ir.constant(node, decodeInterpolated(source.slice(start, within.end), quote));
    literalUpTo(within.end);
    return ir.template(node, parts);
  };
  const quoted = (node: Syntax, quote: string) => {
    const within = { start: node.source.indexOf(quote, node.start) + 1, end: node.end - 1 };
    return interpolated(node, within, node.children, quote);
  };

  return {
    string: (node) => ir.constant(node, decodeSingleQuoted(node.text)),
    encapsed_string: (node) => quoted(node, '"'),
    heredoc: (node) => interpolated(node, heredocBody(node), node.field('value')?.children ?? [], ''),
    nowdoc(node) {
      const { start, end } = heredocBody(node);
      return ir.constant(node, node.source.slice(start, end));
    },
    shell_command_expression: (node) => builtin(node, '%backticks', quoted(node, '`')),
  };
}
