import { printfSyntax } from '../../../analysis/lexers/format.ts';
import type { Syntax } from '../../../analysis/syntax.ts';
import type { Treated } from '../../../edits/emitter.ts';
import { type FormatArgument, formatExpression } from '../../../edits/format-expression.ts';
import { refuse } from '../../../edits/refused.ts';
import { oncePerFile, type SourceFile } from '../../../edits/source-file.ts';
import {
  type Atom,
  charactersOf,
  type Part,
  type Quoting,
  type StringExpression,
} from '../../../edits/string-expression.ts';
import type { Span } from '../../../model/span.ts';
import { contentOf, decodeEscape, ESCAPES, escapesOf, nameIn } from '../literals.ts';
import { chainOf } from '../lower-expressions.ts';
import { childrenOf } from '../lowering.ts';
import { argumentCode, argumentsOf, asText, methodName, unwrapped } from './code.ts';

const OPENING = /^(?:%[qQx]?[^]|[^])/;

/** The quote that a file uses where either would do. */
export const quoteOf = oncePerFile(({ root }) => {
  const plain = root.findAll(({ type, text }) => type === 'string' && /^(['"])[^'"\\#]*\1$/.test(text));
  return plain.filter(({ text }) => text.startsWith("'")).length * 2 > plain.length ? "'" : '"';
});

function escaped(text: string, delimiters: string): string {
  const quoted = text
    .replace(/\\|#(?=[{@$])/g, String.raw`\$&`)
    .replaceAll('\n', String.raw`\n`)
    .replaceAll('\r', String.raw`\r`);
  return quoted.replace(/[^]/g, (character) => (delimiters.includes(character) ? `\\${character}` : character));
}

export function literal(file: SourceFile, text: string): string {
  return quoteOf(file) === "'" && !/['\\\r\n]/.test(text) ? `'${text}'` : `"${escaped(text, '"')}"`;
}

/** Gives code that is written with double quotes the file's own. */
export function requoted(file: SourceFile, code: string): string {
  if (code.includes('#{')) return code;
  return code.replace(/"(?:[^"\\\n]|\\.)*"/g, (text) => (/['\\]/.test(text) ? text : literal(file, text.slice(1, -1))));
}

/** One string of text and values. */
export function interpolated(file: SourceFile, parts: readonly (Part | Treated)[]): string {
  const [only] = parts;
  if (parts.length === 1 && typeof only === 'object' && 'node' in only) return asText(only);
  if (parts.every((part) => typeof part === 'string')) return literal(file, parts.join(''));
  const source = parts.map((part) =>
    typeof part === 'string' ? escaped(part, '"') : `#{${'node' in part ? argumentCode(part) : part.code}}`,
  );
  return `"${source.join('')}"`;
}

function quotingOf(file: SourceFile, opening: string, closing: string): Quoting {
  const interpolates = !/^(?:'|%q)/.test(opening);
  return {
    style: opening,
    encode(text) {
      if (interpolates) return escaped(text, opening.slice(-1) + closing);
      return text.replace(/[^]/g, (character) =>
        `\\${opening.slice(-1)}${closing}`.includes(character) ? `\\${character}` : character,
      );
    },
    embed: interpolates ? (code) => `#{${code}}` : undefined,
    wrap(source, hasHoles) {
      const isPlain = opening === '"' && !hasHoles && !/['\\]/.test(source);
      return isPlain ? quoteOf(file) + source + quoteOf(file) : opening + source + closing;
    },
  };
}

function atomsOf(string: Syntax, inside: Span, operand: number): Atom[] {
  const { source } = string;
  const atoms: Atom[] = [];
  let offset = inside.start;
  const textUpTo = (end: number) =>
    atoms.push(...charactersOf(source.slice(offset, end), operand, escapesOf(string) ?? ESCAPES, decodeEscape));
  for (const part of contentOf(string)?.children.filter(({ type }) => type === 'interpolation') ?? []) {
    const [value, ...others] = childrenOf(part);
    if (!value || others.length > 0)
      refuse('not-an-expression', 'An interpolation holds more than one expression. Fix it by hand.');
    textUpTo(part.start);
    const [before, after] = [source.slice(part.start, value.start), source.slice(value.end, part.end)];
    atoms.push({ kind: 'slot', operand, value, code: value.text, before, after, plain: true });
    offset = part.end;
  }
  textUpTo(inside.end);
  return atoms;
}

function concatenation(file: SourceFile, nodes: readonly Syntax[], joiner = ' + '): StringExpression {
  const flat = nodes.flatMap((node) => (node.type === 'chained_string' ? childrenOf(node) : node));
  const openings = flat.map(({ type, text }) =>
    type === 'string' || (type === 'subshell' && flat.length === 1) ? OPENING.exec(text)?.[0] : undefined,
  );
  return {
    start: flat[0]?.start ?? 0,
    end: flat.at(-1)?.end ?? 0,
    source: file.text,
    operands: flat.map(({ start, end, text }, index) => {
      const opening = openings[index];
      return { start, end, quoting: opening === undefined ? undefined : quotingOf(file, opening, text.slice(-1)) };
    }),
    atoms: flat.flatMap((node, operand): Atom[] => {
      const opening = openings[operand];
      if (opening === undefined) return [{ kind: 'slot', operand, value: node, code: node.text, plain: true }];
      return atomsOf(node, { start: node.start + opening.length, end: node.end - 1 }, operand);
    }),
    joiner,
    quoting: quotingOf(file, '"', '"'),
  };
}

function heredoc(file: SourceFile, opening: Syntax): StringExpression | undefined {
  const body = contentOf(opening);
  const end = body?.child('heredoc_end')?.start;
  if (!body || end === undefined || !escapesOf(opening)) return undefined;
  const span = { start: body.start, end };
  const quoting = quotingOf(file, '', '');
  return {
    ...span,
    source: file.text,
    operands: [{ ...span, quoting }],
    atoms: atomsOf(opening, span, 0),
    joiner: ' + ',
    quoting,
  };
}

function formatArgument(node: Syntax): FormatArgument {
  const value = node.type === 'pair' ? node.field('value') : undefined;
  return value
    ? { value, name: nameIn(node.first), label: node.source.slice(node.start, value.start) }
    : { value: node };
}

function formatted(
  file: SourceFile,
  node: Syntax,
  format: Syntax | undefined,
  items: readonly Syntax[],
  wrap: (source: string, args: readonly string[]) => string,
) {
  const isWritten = format?.type === 'string' || format?.type === 'chained_string';
  if (!isWritten || items.some(({ type }) => type.includes('splat'))) return undefined;
  return formatExpression(concatenation(file, [format]), {
    start: node.start,
    end: node.end,
    syntax: printfSyntax,
    directive: '%s',
    args: items.map(formatArgument),
    escape: (plain) => plain.replaceAll('%', '%%'),
    wrap: (source, args) => (args.length > 0 ? wrap(source, args) : source),
  });
}

function percentFormat(file: SourceFile, node: Syntax, given: Syntax): StringExpression | undefined {
  const isPacked = given.type === 'array' || given.type === 'hash';
  return formatted(file, node, node.field('left'), isPacked ? childrenOf(given) : [given], (source, args) => {
    const list = args.join(', ');
    return `${source} % ${given.type === 'hash' ? `{ ${list} }` : isPacked || args.length > 1 ? `[${list}]` : list}`;
  });
}

export function readString(file: SourceFile, node: Syntax): StringExpression | undefined {
  const operator = node.field('operator')?.text;
  const right = node.field('right');
  if (/^(?:string|chained_string|subshell)$/.test(node.type)) return concatenation(file, [node]);
  if (node.type === 'heredoc_beginning') return heredoc(file, node);
  if (operator === '+=' && right) return concatenation(file, [right]);
  if (node.type === 'binary' && operator === '+') return concatenation(file, chainOf(node, '+'));
  if (operator === '<<') return concatenation(file, chainOf(node, '<<').slice(1), ' << ');
  if (operator === '%' && right) return percentFormat(file, node, unwrapped(right));
  const name = methodName(node);
  if ((name !== 'format' && name !== 'sprintf') || node.field('receiver')) return undefined;
  const [format, ...items] = argumentsOf(node);
  return formatted(file, node, format, items, (source, args) => `${name}(${[source, ...args].join(', ')})`);
}
