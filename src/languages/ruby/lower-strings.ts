import type * as Ir from '../../analysis/ir.ts';
import * as ir from '../../analysis/ir-builder.ts';
import type { Syntax } from '../../analysis/syntax.ts';
import { contentOf, decodeEscape, escapesOf } from './literals.ts';
import { lowerSequence } from './lower-statements.ts';
import { childrenOf, implied, type Lowering, type Lowerings, self } from './lowering.ts';

function partsOf(cx: Lowering, literal: Syntax): Ir.Node[] {
  if (literal.type === 'chained_string') return childrenOf(literal).flatMap((each) => partsOf(cx, each));
  const escapes = escapesOf(literal);
  const content = contentOf(literal);
  const parts: Ir.Node[] = [];
  let open: Ir.Constant | undefined;
  for (const piece of content?.children ?? []) {
    if (piece.type === 'heredoc_end') continue;
    if (piece.type === 'interpolation') {
      parts.push(lowerSequence(cx, piece, childrenOf(piece)));
      open = undefined;
      continue;
    }
    const startsHeredoc = content !== literal && parts.length === 0;
    const source = (startsHeredoc ? piece.text.replace(/^.*\r?\n/, '') : piece.text).replaceAll('\r\n', '\n');
    const text = escapes ? source.replace(escapes, decodeEscape) : source;
    if (open) Object.assign(open, { end: piece.end, value: String(open.value) + text });
    else parts.push((open = ir.constant(piece, text)));
  }
  return parts;
}

function lowerString(cx: Lowering, node: Syntax): Ir.Node {
  const parts = partsOf(cx, node);
  const isPlain = parts.every((part) => part.op === 'constant');
  return isPlain ? ir.constant(node, parts.map(({ value }) => value).join('')) : ir.template(node, parts);
}

function lowerWords(cx: Lowering, node: Syntax): Ir.Node {
  return ir.list(
    node,
    childrenOf(node).map((word) => lowerString(cx, word)),
  );
}

export const STRINGS: Lowerings = {
  string: lowerString,
  chained_string: lowerString,
  heredoc_beginning: lowerString,
  string_array: lowerWords,
  symbol_array: lowerWords,
  simple_symbol: (_, node) => ir.constant(node, node.text.slice(1)),
  hash_key_symbol: (_, node) => ir.constant(node, node.text),
  character: (_, node) =>
    ir.constant(node, node.text.length > 2 ? decodeEscape(node.text.slice(1)) : node.text.slice(1)),
  delimited_symbol(cx, node) {
    const text = lowerString(cx, node);
    return text.op === 'constant' ? text : ir.methodCall(node, text, 'to_sym', []);
  },
  subshell: (cx, node) => ir.methodCall(node, self(node), '`', [lowerString(cx, node)]),
  regex(cx, node) {
    const flags = ir.constant(implied(node), /[a-z]*$/.exec(node.text)?.[0] ?? '');
    return ir.methodCall(node, ir.name(implied(node), '::Regexp'), '%literal', [lowerString(cx, node), flags]);
  },
};
