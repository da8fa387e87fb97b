import { braceSyntax } from '../../../analysis/lexers/format.ts';
import { Syntax } from '../../../analysis/syntax.ts';
import { formatExpression } from '../../../edits/format-expression.ts';
import { refuse } from '../../../edits/refused.ts';
import type { SourceFile } from '../../../edits/source-file.ts';
import { type Atom, charactersOf, type Quoting, type StringExpression } from '../../../edits/string-expression.ts';
import { ESCAPE, interpolated, readLiteral, type StringLiteral, unescaped } from '../literals.ts';
import { termsOf } from '../lower-expressions.ts';
import { callOn, methodOf, receiverOf, valuesOf } from './tree.ts';

const escapeBraces = (text: string) => text.replace(/[{}]/g, '$&$&');

export function escapeText(text: string): string {
  return JSON.stringify(text).slice(1, -1);
}

const PLAIN: Quoting = { style: 'regular 0', encode: escapeText, wrap: (source) => `"${source}"` };

function isLiteral({ type }: Syntax): boolean {
  return /string_(?:literal|expression)$/.test(type) || type === 'character_literal';
}

function quotingOf(node: Syntax, { quoting, dollars, parts }: StringLiteral): Quoting {
  if (quoting === 'regular' && dollars === 0) return PLAIN;
  const opening = node.source.slice(node.start, parts[0]?.start ?? node.end - 1);
  const closing = node.source.slice(parts.at(-1)?.end ?? node.end - 1, node.end);
  const encode = (text: string, hasHoles: boolean) => {
    if (quoting !== 'raw') {
      const escaped = quoting === 'verbatim' ? text.replaceAll('"', '""') : escapeText(text);
      return hasHoles ? escapeBraces(escaped) : escaped;
    }
    const fits = !text.includes('"') && !(hasHoles && /[{}]/.test(text));
    return fits ? text : refuse('raw-string', 'The new text cannot be written in this raw string. Fix it by hand.');
  };
  // A colon would start the hole's format.
  const embed = (code: string) =>
    '{'.repeat(dollars) + (/^[^(]*:/.test(code) ? `(${code})` : code) + '}'.repeat(dollars);
  return {
    style: `${quoting} ${quoting === 'raw' ? node.start : dollars}`,
    encode,
    embed: dollars > 0 ? embed : undefined,
    wrap: (source, hasHoles) => (hasHoles ? opening : opening.replaceAll('$', '')) + source + closing,
  };
}

function atomsOf(node: Syntax, { quoting, dollars, parts }: StringLiteral, operand: number): Atom[] {
  const { source } = node;
  const escapes = { regular: ESCAPE.source, verbatim: '""', raw: String.raw`\r?\n[ \t]*` }[quoting];
  const pattern = new RegExp(dollars > 0 && quoting !== 'raw' ? `${escapes}|\\{\\{|\\}\\}` : escapes, 'g');
  const decode = (escape: string) =>
    escape.startsWith('\\') ? unescaped(escape) : escape.includes('\n') ? '\n' : escape.charAt(0);
  return parts.flatMap((part): Atom[] => {
    if (!(part instanceof Syntax)) {
      if (node.type === 'character_literal') return [{ kind: 'character', operand, text: part.value }];
      const characters = charactersOf(source.slice(part.start, part.end), operand, pattern, decode);
      return characters.map((each) => ({ ...each, doubled: each.doubled && /[{}]/.test(each.text) }));
    }
    const value = interpolated(part) ?? part;
    const [before, after] = [source.slice(part.start, value.start), source.slice(value.end, part.end)];
    return [{ kind: 'slot', operand, value, code: value.text, before, after, plain: !/[,:]/.test(after) }];
  });
}

function sequence(file: SourceFile, nodes: readonly Syntax[], joiner = ' + '): StringExpression {
  const read = nodes.map((node, operand) => {
    const literal = isLiteral(node) ? readLiteral(node) : undefined;
    const slot: Atom = { kind: 'slot', operand, value: node, code: node.text, plain: true };
    return {
      operand: { start: node.start, end: node.end, quoting: literal && quotingOf(node, literal) },
      atoms: literal ? atomsOf(node, literal, operand) : [slot],
    };
  });
  return {
    start: Math.min(...nodes.map(({ start }) => start)),
    end: Math.max(...nodes.map(({ end }) => end)),
    source: file.text,
    operands: read.map(({ operand }) => operand),
    atoms: read.flatMap(({ atoms }) => atoms),
    joiner,
    quoting: PLAIN,
  };
}

const isSum = (node: Syntax | undefined) => node?.type === 'binary_expression' && node.child('+') !== undefined;

/** `string.Format(…)` as a whole, or `AppendFormat(…)` without its builder. */
function readFormat(file: SourceFile, call: Syntax): StringExpression | undefined {
  const [format, ...values] = valuesOf(call);
  const name = call.field('function')?.field('name');
  if (!format || !name || (!isLiteral(format) && !isSum(format))) return undefined;
  const appends = name.text === 'AppendFormat';
  const start = appends ? name.start : call.start;
  const wrap = (source: string, args: readonly string[]) => {
    if (args.length === 0) return appends ? `Append(${source})` : source;
    return `${file.text.slice(start, name.end)}(${[source, ...args].join(', ')})`;
  };
  return formatExpression(sequence(file, isSum(format) ? termsOf(format) : [format]), {
    start,
    end: call.end,
    syntax: braceSyntax,
    directive: '{0}',
    args: values.map((value) => ({ value })),
    escape: escapeBraces,
    wrap,
  });
}

const isAppend = (call: Syntax | undefined) => methodOf(call) === 'Append' && valuesOf(call).length === 1;

/** The arguments of the whole chain of `Append` calls that a call is one of. */
function appendedIn(call: Syntax): Syntax[] {
  const next = callOn(call);
  if (next && isAppend(next)) return appendedIn(next);
  const values: Syntax[] = [];
  for (let each: Syntax | undefined = call; isAppend(each); each = receiverOf(each)) values.unshift(...valuesOf(each));
  return values;
}

export function readString(file: SourceFile, node: Syntax): StringExpression | undefined {
  if (isSum(node)) return sequence(file, termsOf(node));
  if (isLiteral(node)) return sequence(file, [node]);
  if (node.type === 'assignment_expression') return node.child('+=') && sequence(file, node.fields('right'));
  if (isAppend(node)) return sequence(file, appendedIn(node), ').Append(');
  const isOfString = /^(?:System\.)?[sS]tring$/.test(receiverOf(node)?.text ?? '');
  if (isOfString && methodOf(node) === 'Concat' && valuesOf(node).length > 1)
    return sequence(file, valuesOf(node), ', ');
  return (isOfString && methodOf(node) === 'Format') || methodOf(node) === 'AppendFormat'
    ? readFormat(file, node)
    : undefined;
}
