import { printfSyntax } from '../../../analysis/lexers/format.ts';
import type { Syntax } from '../../../analysis/syntax.ts';
import type { Treated } from '../../../edits/emitter.ts';
import { formatExpression } from '../../../edits/format-expression.ts';
import { refuse } from '../../../edits/refused.ts';
import { oncePerFile, type SourceFile } from '../../../edits/source-file.ts';
import { type Atom, charactersOf, type Quoting, type StringExpression } from '../../../edits/string-expression.ts';
import type { Span } from '../../../model/span.ts';
import { decodeInterpolated, ESCAPE } from '../literals.ts';
import { chainOf, operatorOf } from '../lower-expressions.ts';
import { heredocBody } from '../lower-strings.ts';
import { argumentsOf, calledName, definitionsOf, isPositional, unwrapped } from './syntax.ts';

const LITERAL = /^(?:string|encapsed_string|heredoc|shell_command_expression)$/;
const SINGLE_QUOTED_ESCAPE = /\\[\\']/g;
const GIVES_TEXT =
  /^(?:['"].*|\(string\).*|\\?(?:trim|strtolower|strtoupper|ucfirst|urldecode|sprintf|implode|basename|stripslashes|strip_tags|htmlspecialchars)\(.*\)|\$_(?:GET|POST|REQUEST|COOKIE|SERVER)\[[^\]]+\] \?\? (['"])[^'"]*\1)$/s;

function escapeInterpolated(text: string, quote: string): string {
  const escaped = text.replace(/[\\$]/g, '\\$&').replaceAll('\n', '\\n').replaceAll('\r', '\\r');
  return quote === '' ? escaped : escaped.replaceAll(quote, `\\${quote}`);
}

const SINGLE: Quoting = {
  style: "'",
  encode: (text) => text.replace(/[\\']/g, '\\$&'),
  wrap: (source) => `'${source}'`,
};

const usesDoubleQuotes = oncePerFile(({ root }) => {
  const plain = root.findAll(
    ({ type, text }) => /^(?:encapsed_)?string$/.test(type) && /^(["'])[^'"$\\]*\1$/.test(text),
  );
  return plain.filter(({ type }) => type === 'string').length * 2 < plain.length;
});

export function literal(file: SourceFile, text: string): string {
  const needsDouble = /['\r\n]/.test(text) || (usesDoubleQuotes(file) && !/["$\\]/.test(text));
  return needsDouble ? `"${escapeInterpolated(text, '"')}"` : SINGLE.wrap(SINGLE.encode(text, false), false);
}

function bodyOf(node: Syntax): Span {
  return node.type === 'heredoc' ? heredocBody(node) : { start: node.start + 1, end: node.end - 1 };
}

function quotingOf(file: SourceFile, node: Syntax): Quoting {
  if (node.type === 'string') return SINGLE;
  const quote = node.type === 'heredoc' ? '' : node.text.charAt(0);
  // A `$` on its own starts a numbered placeholder, never a variable.
  const encode = (text: string) => (text === '$' ? text : escapeInterpolated(text, quote));
  const embed = (code: string) =>
    code.startsWith('$')
      ? `{${code}}`
      : refuse(
          'heredoc-expression',
          'A heredoc cannot hold the code that the fix needs. Use a quoted string and run again.',
        );
  if (quote !== '"') {
    const { start, end } = bodyOf(node);
    const [head, tail] = [file.text.slice(node.start, start), file.text.slice(end, node.end)];
    return { style: `${node.start}`, encode, embed, wrap: (source) => head + source + tail };
  }
  return {
    style: quote,
    encode,
    embed,
    holds: (code) => /^\$[^(]*$/.test(code),
    // A literal that had double quotes only for its variables goes back to the file's own.
    wrap: (source) => (usesDoubleQuotes(file) || /['\\]|\$\D/.test(source) ? `"${source}"` : `'${source}'`),
  };
}

function atomsOf(node: Syntax, operand: number): Atom[] {
  const { source } = node;
  const body = bodyOf(node);
  if (node.type === 'string')
    return charactersOf(source.slice(body.start, body.end), operand, SINGLE_QUOTED_ESCAPE, (escape) =>
      escape.charAt(1),
    );
  const quote = node.type === 'heredoc' ? '' : node.text.charAt(0);
  const textOf = (start: number, end: number) =>
    charactersOf(source.slice(start, end), operand, ESCAPE, (escape) => decodeInterpolated(escape, quote));
  const values = (node.field('value') ?? node).children.filter(
    ({ type }) => !/^(?:string_content|escape_sequence|heredoc_\w+)$/.test(type),
  );
  const atoms: Atom[][] = [];
  let { start } = body;
  for (const value of values) {
    const [before, after] = isBraced(value) ? ['{', '}'] : ['', ''];
    atoms.push(textOf(start, value.start - before.length));
    atoms.push([{ kind: 'slot', operand, value, code: value.text, before, after, plain: true }]);
    start = value.end + after.length;
  }
  return [...atoms, textOf(start, body.end)].flat();
}

export function isBraced({ source, start, end }: Syntax): boolean {
  return source[start - 1] === '{' && source[end] === '}';
}

/** A literal with a `b` before its quote is left as it stands. */
const isLiteral = ({ type, text }: Syntax) => LITERAL.test(type) && !/^b/i.test(text);

function concatenation(file: SourceFile, whole: Span, nodes: readonly Syntax[]): StringExpression {
  const isText = (node: Syntax) => isLiteral(node) && (node.type !== 'shell_command_expression' || node === whole);
  return {
    start: whole.start,
    end: whole.end,
    source: file.text,
    operands: nodes.map((node) => ({
      start: node.start,
      end: node.end,
      quoting: isText(node) ? quotingOf(file, node) : undefined,
    })),
    atoms: nodes.flatMap((node, operand): Atom[] =>
      isText(node) ? atomsOf(node, operand) : [{ kind: 'slot', operand, value: node, code: node.text, plain: true }],
    ),
    joiner: ' . ',
    quoting: SINGLE,
  };
}

function readFormat(file: SourceFile, call: Syntax): StringExpression | undefined {
  const [format, ...values] = argumentsOf(call);
  const text = format && isPositional(call) ? readString(file, format) : undefined;
  const name = call.field('function')?.text;
  return (
    text &&
    formatExpression(text, {
      start: call.start,
      end: call.end,
      syntax: printfSyntax,
      directive: '%s',
      args: values.map((value) => ({ value })),
      escape: (part) => part.replaceAll('%', '%%'),
      wrap(source, args) {
        if (args.length > 0) return `${name}(${[source, ...args].join(', ')})`;
        return calledName(call) === 'sprintf' ? source : `print(${source})`;
      },
    })
  );
}

export function readString(file: SourceFile, node: Syntax): StringExpression | undefined {
  const right = node.field('right');
  if (isLiteral(node)) return concatenation(file, node, [node]);
  if (node.type === 'augmented_assignment_expression' && operatorOf(node) === '.=' && right) {
    // What is added is one value here, even a literal: that has an expression of its own.
    const slot: Atom = { kind: 'slot', operand: 0, value: right, code: right.text, plain: true };
    return { ...concatenation(file, right, []), operands: [{ start: right.start, end: right.end }], atoms: [slot] };
  }
  if (node.type === 'binary_expression' && operatorOf(node) === '.') return concatenation(file, node, chainOf(node));
  return node.type === 'function_call_expression' && /^s?printf$/.test(calledName(node))
    ? readFormat(file, node)
    : undefined;
}

type Code = Pick<Treated, 'node' | 'code'>;

export function isInterpolated({ parent }: Syntax): boolean {
  return /^(?:encapsed_string|heredoc_body|shell_command_expression)$/.test(parent?.type ?? '');
}

/** A value's code as an argument of a call. Inside a string, `$row[name]` and `${name}` have spellings of their own. */
export function argumentCode({ node, code }: Code): string {
  if (code !== node.text) return code.replace(/^\{(.*)\}$/, '$1');
  if (!isInterpolated(node) || isBraced(node)) return unwrapped(node).text;
  return code.replace(/^\$\{(.*)\}$/, '$$$1').replace(/^(\$\w+)\[([A-Za-z_]\w*)\]$/, "$1['$2']");
}

/** A value's code as the operand of a cast or a concatenation. */
export function operandCode(value: Code): string {
  const code = argumentCode(value);
  const isCompound =
    value.code === value.node.text && /^(?:binary|conditional|\w*assignment)_/.test(unwrapped(value.node).type);
  return isCompound ? `(${code})` : code;
}

function isText(file: SourceFile, value: Code): boolean {
  if (value.code !== value.node.text || GIVES_TEXT.test(argumentCode(value))) return true;
  const definitions = value.node.type === 'variable_name' ? definitionsOf(file, value.node) : [];
  return definitions.length > 0 && definitions.every(({ text }) => GIVES_TEXT.test(text));
}

/** The value as the string that it was written as. A missing one was empty, and must not become null. */
export function asText(file: SourceFile, value: Code): string {
  return isText(file, value) ? argumentCode(value) : `(string) ${operandCode(value)}`;
}

/** Code for text and values joined into one string. */
export function concatenate(file: SourceFile, parts: readonly (string | Treated)[]): string {
  const [only = ''] = parts;
  if (parts.length <= 1) return typeof only === 'string' ? literal(file, only) : asText(file, only);
  return parts.map((part) => (typeof part === 'string' ? literal(file, part) : operandCode(part))).join(' . ');
}
