import type { Syntax } from '../../../analysis/syntax.ts';
import type { Draft } from '../../../edits/draft.ts';
import type { Treated } from '../../../edits/emitter.ts';
import { startsLine } from '../../../edits/layout.ts';
import { refuse } from '../../../edits/refused.ts';
import { nameIn } from '../literals.ts';
import { childrenOf } from '../lowering.ts';

// Reading calls and statements, and writing a value where Ruby's grammar lets it stand.

type Written = Pick<Treated, 'node' | 'code'>;

const PRIMARY =
  /^(?:identifier|constant|scope_resolution|\w+_variable|element_reference|string|heredoc_beginning|subshell|array|integer|parenthesized_statements|call)$/;
const HOLDS_STATEMENTS = /^(?:program|body_statement|block_body|then|else|ensure|begin|do)$/;
const ALWAYS_TEXT = /^(?:".*"|[^ ]*[^&]\.(?:to_s|strip|downcase|upcase|to_json|join\([^()]*\)))$/s;

export function unwrapped(node: Syntax): Syntax {
  const [only, ...others] = node.type === 'parenthesized_statements' ? childrenOf(node) : [];
  return only && others.length === 0 ? unwrapped(only) : node;
}

export function methodName(node: Syntax | undefined): string | undefined {
  return node?.type === 'call' ? node.field('method')?.text : undefined;
}

export function argumentsOf(call: Syntax): Syntax[] {
  return call.type === 'element_reference' ? childrenOf(call).slice(1) : childrenOf(call.field('arguments'));
}

export function isPositional({ type }: Syntax): boolean {
  return !/^(?:pair|block_argument|hash_splat_argument)$/.test(type);
}

/** The pair with a key, among a call's arguments or in a hash. */
export function pairNamed(items: readonly Syntax[], key: string): Syntax | undefined {
  const all = items.flatMap((item) => (item.type === 'hash' ? childrenOf(item) : item));
  return all.find((item) => item.type === 'pair' && nameIn(item.first) === key);
}

/** A call without brackets takes in whatever follows it. */
function isOpenCall(node: Syntax): boolean {
  const list = node.type === 'call' ? node.field('arguments') : undefined;
  return (list !== undefined && !list.text.startsWith('(')) || node.field('block')?.type === 'do_block';
}

export function receiverCode({ node, code }: Written): string {
  return code !== node.text || (PRIMARY.test(node.type) && !isOpenCall(node)) ? code : `(${code})`;
}

export function argumentCode({ node, code }: Written): string {
  const inner = unwrapped(node);
  if (code !== node.text) return code;
  const isLoose =
    isOpenCall(inner) ||
    inner.type.endsWith('_modifier') ||
    /^(?:and|or|not)$/.test(inner.field('operator')?.text ?? '');
  return isLoose ? `(${inner.text})` : inner.text;
}

/** Code for the string that interpolation makes of a value. */
export function asText(value: Treated): string {
  const isText = !value.converted || (PRIMARY.test(value.node.type) && ALWAYS_TEXT.test(value.code));
  return isText ? argumentCode(value) : `${receiverCode(value)}.to_s`;
}

export function statementOf(node: Syntax): Syntax {
  const { parent } = node;
  return !parent || HOLDS_STATEMENTS.test(parent.type) ? node : statementOf(parent);
}

/** Puts a statement before the one that holds a node, under the same trailing condition if `conditional`. */
export function insertBefore(draft: Draft, node: Syntax, code: string, conditional = false): void {
  const statement = statementOf(node);
  const body = statement.type.endsWith('_modifier') ? statement.field('body') : undefined;
  const isInOneLiner = node.enclosing(new Set(['method', 'singleton_method']))?.child('=') !== undefined;
  if (
    !startsLine(draft.file, statement.start) ||
    isInOneLiner ||
    (conditional && /^(?:while|until|rescue)_/.test(statement.type))
  ) {
    refuse('no-room', 'A statement is needed where none can stand. Put the code on lines of its own and run again.');
  }
  const guard = conditional && body ? draft.file.text.slice(body.end, statement.end) : '';
  draft.insertLinesBefore(statement, code + guard);
}

/** The expression that a variable was last given before it is read, or else the node itself. */
export function definitionOf(node: Syntax): Syntax {
  if (node.type !== 'identifier') return node;
  for (let scope = node.parent; scope; scope = scope.parent) {
    const assignments = scope.findAll(
      (each) => each.type.endsWith('assignment') && each.end <= node.start && each.field('left')?.text === node.text,
    );
    const last = assignments.at(-1);
    if (last) return assignments.length === 1 ? (last.field('right') ?? node) : node;
    if (scope.type.endsWith('method')) break;
  }
  return node;
}
