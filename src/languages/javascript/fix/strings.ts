import type { Syntax } from '../../../analysis/syntax.ts';
import type { Treated } from '../../../edits/emitter.ts';
import type { SourceFile } from '../../../edits/source-file.ts';
import {
  type Atom,
  charactersOf,
  type Operand,
  type Quoting,
  type StringExpression,
} from '../../../edits/string-expression.ts';
import { decodeEscape, ESCAPES } from '../literals.ts';
import { chainOf } from '../lower-expressions.ts';
import { FUNCTIONS, unwrapped } from './calls.ts';
import { styleOf } from './style.ts';

function escapeText(text: string, quote: string): string {
  const escaped = text
    .replaceAll('\\', '\\\\')
    .replaceAll(quote, `\\${quote}`)
    .replaceAll('\n', '\\n')
    .replaceAll('\r', '\\r');
  return quote === '`' ? escaped.replaceAll('${', '\\${') : escaped;
}

export function literal(file: SourceFile, text: string): string {
  const { quote } = styleOf(file);
  const other = quote === '"' ? "'" : '"';
  const chosen = text.includes(quote) && !text.includes(other) ? other : quote;
  return chosen + escapeText(text, chosen) + chosen;
}

function quotingOf(file: SourceFile, quote: string): Quoting {
  return {
    style: quote,
    encode: (text) => escapeText(text, quote),
    embed: quote === '`' ? (code) => `\${${code}}` : undefined,
    wrap(source, hasHoles) {
      // A literal that needed other quotes only for what has been taken out goes back to the file's own.
      const own = styleOf(file).quote;
      const chosen = hasHoles || source.includes(own) || /[\n\\]/.test(source) ? quote : own;
      return chosen + source + chosen;
    },
  };
}

function atomsOf(string: Syntax, operand: number): Atom[] {
  const atoms: Atom[] = [];
  let start = string.start + 1;
  const textUpTo = (end: number) => {
    for (const character of charactersOf(string.source.slice(start, end), operand, ESCAPES, decodeEscape))
      atoms.push(character);
  };
  for (const hole of string.all.filter(({ type }) => type === 'template_substitution')) {
    textUpTo(hole.start);
    const value = hole.first ?? hole;
    const [before, after] = [hole.source.slice(hole.start, value.start), hole.source.slice(value.end, hole.end)];
    atoms.push({ kind: 'slot', operand, value, code: value.text, before, after, plain: true });
    start = hole.end;
  }
  textUpTo(string.end - 1);
  return atoms;
}

const isLiteral = ({ type }: Syntax) => type === 'string' || type === 'template_string';

function concatenation(file: SourceFile, whole: Syntax, nodes: readonly Syntax[]): StringExpression {
  const operands = nodes.map(
    (node): Operand => ({
      start: node.start,
      end: node.end,
      quoting: isLiteral(node) ? quotingOf(file, node.text.charAt(0)) : undefined,
    }),
  );
  const atoms = nodes.flatMap((node, operand): Atom[] =>
    isLiteral(node) ? atomsOf(node, operand) : [{ kind: 'slot', operand, value: node, code: node.text, plain: true }],
  );
  return {
    start: whole.start,
    end: whole.end,
    source: file.text,
    operands,
    atoms,
    joiner: ' + ',
    quoting: quotingOf(file, styleOf(file).quote),
  };
}

export function readString(file: SourceFile, node: Syntax): StringExpression | undefined {
  const operator = node.field('operator')?.type;
  const right = node.field('right');
  if (isLiteral(node)) return node.role === 'arguments' ? undefined : concatenation(file, node, [node]);
  if (node.type === 'augmented_assignment_expression' && operator === '+=' && right)
    return concatenation(file, right, [right]);
  return node.type === 'binary_expression' && operator === '+' ? concatenation(file, node, chainOf(node)) : undefined;
}

const ALWAYS_TEXT =
  /^(?:String\(.*\)|.*\.(?:trim|to(?:Lower|Upper)Case|toString|replace|join|digest)\([^()]*\)|(?:req|request|ctx)\.params\.\w+|`.*`)$/s;

/** What the one declaration of a constant or parameter says about it. */
function definitionOf(node: Syntax): string | undefined {
  const owner = node.type === 'identifier' ? node.enclosing(FUNCTIONS) : undefined;
  const names =
    owner?.findAll(
      (each) =>
        each.text === node.text &&
        (each.role === 'name' || each.role === 'left' || each.role === 'pattern' || each.type.endsWith('_pattern')),
    ) ?? [];
  const [name] = names;
  if (!name || names.length > 1) return undefined;
  if (name.role === 'name') return name.parent?.field('value')?.text;
  const source = name.parent?.parent?.field('value')?.text;
  return source?.endsWith('.params') && name.parent?.type === 'object_pattern' ? `${source}.${node.text}` : undefined;
}

/** Whether a value is certainly a string. Its declared type does not count: a request can send an array for one. */
export function isText({ node, code }: Treated): boolean {
  return (
    (code !== node.text && /^\w+\(/.test(code)) || ALWAYS_TEXT.test(code) || ALWAYS_TEXT.test(definitionOf(node) ?? '')
  );
}

/** A value's code as an argument of a call. */
export function argumentCode({ node, code }: Pick<Treated, 'node' | 'code'>): string {
  const inner = unwrapped(node);
  return code === node.text && inner.type !== 'sequence_expression' ? inner.text : code;
}

export function asText(value: Treated): string {
  return isText(value) ? argumentCode(value) : `String(${argumentCode(value)})`;
}

/** Code for text and values joined into one string. */
export function concatenate(file: SourceFile, parts: readonly (string | Treated)[]): string {
  const [only] = parts;
  if (parts.every((part) => typeof part === 'string')) return literal(file, parts.join(''));
  if (parts.length === 1 && typeof only === 'object') return asText(only);
  return `\`${parts.map((part) => (typeof part === 'string' ? escapeText(part, '`') : `\${${argumentCode(part)}}`)).join('')}\``;
}
