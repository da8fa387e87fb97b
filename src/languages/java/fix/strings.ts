import { printfSyntax } from '../../../analysis/lexers/format.ts';
import type { Syntax } from '../../../analysis/syntax.ts';
import type { Treated } from '../../../edits/emitter.ts';
import { formatExpression } from '../../../edits/format-expression.ts';
import type { SourceFile } from '../../../edits/source-file.ts';
import { type Atom, charactersOf, type Quoting, type StringExpression } from '../../../edits/string-expression.ts';
import { decodeLiteral, unescaped } from '../literals.ts';
import { chainOf } from '../lower-expressions.ts';
import { argumentsOf, callOn, methodOf, unwrapped } from './tree.ts';
import { typeOf } from './variables.ts';

const ESCAPES = /\\(?:u+[\da-fA-F]{4}|[0-3]?[0-7]{1,2}|\r\n|[^])/g;
/** In a text block, a line break and the indentation after it are one character. */
const BLOCK_ESCAPES = /\\(?:u+[\da-fA-F]{4}|[0-3]?[0-7]{1,2}|\r?\n[ \t]*|[^])|\r?\n[ \t]*/g;

function encode(text: string): string {
  return JSON.stringify(text).slice(1, -1);
}

export function literal(text: string): string {
  return `"${encode(text)}"`;
}

const PLAIN: Quoting = { style: '"', encode, wrap: (source) => `"${source}"` };

function isLiteral({ type }: Syntax): boolean {
  return type === 'string_literal' || type === 'character_literal';
}

function readLiteral(node: Syntax, operand: number): { quoting: Quoting; atoms: Atom[] } {
  const { text } = node;
  if (node.type === 'character_literal') {
    return { quoting: PLAIN, atoms: [{ kind: 'character', operand, text: decodeLiteral(text) }] };
  }
  const opening = /^"""[ \t]*\r?\n[ \t]*/.exec(text)?.[0];
  if (!opening) return { quoting: PLAIN, atoms: charactersOf(text.slice(1, -1), operand, ESCAPES, unescaped) };
  const decode = (escape: string) => (escape.startsWith('\\') ? unescaped(escape.replace(/\r?\n[ \t]*/, '\n')) : '\n');
  const quoting = { style: `block ${operand}`, encode, wrap: (source: string) => `${opening}${source}"""` };
  return { quoting, atoms: charactersOf(text.slice(opening.length, -3), operand, BLOCK_ESCAPES, decode) };
}

function sequence(file: SourceFile, nodes: readonly Syntax[], joiner = ' + '): StringExpression {
  const read = nodes.map((node, operand) => (isLiteral(node) ? readLiteral(node, operand) : undefined));
  return {
    start: nodes[0]?.start ?? 0,
    end: nodes.at(-1)?.end ?? 0,
    source: file.text,
    operands: nodes.map(({ start, end }, index) => ({ start, end, quoting: read[index]?.quoting })),
    atoms: nodes.flatMap(
      (value, operand): Atom[] =>
        read[operand]?.atoms ?? [{ kind: 'slot', operand, value, code: value.text, plain: true }],
    ),
    joiner,
    quoting: PLAIN,
  };
}

function concatenation(file: SourceFile, node: Syntax): StringExpression | undefined {
  if (node.type === 'string_literal') return sequence(file, [node]);
  if (node.type !== 'binary_expression' || !node.child('+')) return undefined;
  return sequence(
    file,
    chainOf(node, '+').filter((each) => each !== undefined),
  );
}

function readFormat(file: SourceFile, call: Syntax): StringExpression | undefined {
  const object = call.field('object');
  const isStatic = methodOf(call) === 'format' && /^(?:java\.lang\.)?String$/.test(object?.text ?? '');
  const format = isStatic ? argumentsOf(call)[0] : object;
  const values = argumentsOf(call).slice(Number(isStatic));
  const text = format && (isStatic || methodOf(call) === 'formatted') ? concatenation(file, format) : undefined;
  const wrap = (source: string, args: readonly string[]) => {
    if (args.length === 0) return source;
    return isStatic
      ? `${object?.text}.format(${[source, ...args].join(', ')})`
      : `${source}.formatted(${args.join(', ')})`;
  };
  const escape = (plain: string) => plain.replaceAll('%', '%%');
  const args = values.map((value) => ({ value }));
  return (
    text &&
    formatExpression(text, {
      start: call.start,
      end: call.end,
      syntax: printfSyntax,
      directive: '%s',
      args,
      escape,
      wrap,
    })
  );
}

const isAppend = (node: Syntax | undefined) => methodOf(node) === 'append' && argumentsOf(node).length === 1;

/** The calls of `builder.append(a).append(b)`, first to last. */
function appendsIn(last: Syntax | undefined): Syntax[] {
  return last && isAppend(last) ? [...appendsIn(last.field('object')), last] : [];
}

/** A chain of appends, with those of the statements around it that do nothing but append to the same builder. */
export function appendsAround(call: Syntax): Syntax[] {
  let last = call;
  for (let next = callOn(last); next && isAppend(next); next = callOn(last)) last = next;
  const own = appendsIn(last);
  const statement = last.parent;
  const siblings =
    statement?.type === 'expression_statement' && statement.parent?.type === 'block' ? statement.parent.children : [];
  const builderOf = (calls: readonly Syntax[]) => calls[0]?.field('object')?.text;
  const chainAt = (index: number) => {
    const calls = siblings[index]?.type === 'expression_statement' ? appendsIn(siblings[index].first) : [];
    return builderOf(calls) === builderOf(own) ? calls : [];
  };
  // Only a statement that starts with a value, or ends with one, can have its quotes in the next.
  const holdsValue = (each: Syntax | undefined) =>
    argumentsOf(each).some((node) => !isLiteral(node) && node.type !== 'binary_expression');
  const runsInto = (index: number) => {
    const [before, after] = [chainAt(index).at(-1), chainAt(index + 1)[0]];
    return before && after && (holdsValue(before) || holdsValue(after));
  };
  if (!statement || siblings.length === 0) return own;
  let [from, to] = [siblings.indexOf(statement), siblings.indexOf(statement)];
  while (runsInto(from - 1)) from--;
  while (runsInto(to)) to++;
  return siblings.slice(from, to + 1).flatMap((_, index) => chainAt(from + index));
}

export function readString(file: SourceFile, node: Syntax): StringExpression | undefined {
  const right = node.field('right');
  if (node.type === 'assignment_expression') return node.child('+=') && right ? sequence(file, [right]) : undefined;
  if (isAppend(node)) return sequence(file, appendsAround(node).flatMap(argumentsOf), ').append(');
  return node.type === 'method_invocation' ? readFormat(file, node) : concatenation(file, node);
}

/** A value's code as an argument of a call. */
export function argumentCode({ node, code }: Pick<Treated, 'node' | 'code'>): string {
  return code === node.text ? unwrapped(node).text : code;
}

/** Every cure gives a string. */
export function isText({ node, code }: Pick<Treated, 'node' | 'code'>): boolean {
  return code !== node.text || typeOf(node) === 'String';
}

export function asText(value: Treated): string {
  return isText(value) ? argumentCode(value) : `String.valueOf(${argumentCode(value)})`;
}

/** Code that can stand beside `+`, or before a dot. */
export function operandCode({ node, code }: Pick<Treated, 'node' | 'code'>): string {
  return code === node.text && /^(?:ternary|binary|assignment|cast|switch)_expression$/.test(node.type)
    ? `(${code})`
    : code;
}

/** Code for text and values joined into one string. */
export function concatenate(parts: readonly (string | Treated)[]): string {
  const [first = '', second] = parts;
  if (parts.every((part) => typeof part === 'string')) return literal(parts.join(''));
  if (typeof first === 'object' && parts.length === 1) return asText(first);
  const codes = parts.map((part) => (typeof part === 'string' ? literal(part) : operandCode(part)));
  const mayAdd = typeof first === 'object' && typeof second === 'object' && !isText(first) && !isText(second);
  return (mayAdd ? codes.with(0, asText(first)) : codes).join(' + ');
}
