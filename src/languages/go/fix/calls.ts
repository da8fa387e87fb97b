import type { Syntax } from '../../../analysis/syntax.ts';
import type { Draft } from '../../../edits/draft.ts';
import { startsLine } from '../../../edits/layout.ts';
import { refuse } from '../../../edits/refused.ts';
import { declaredIn, FUNCTIONS } from '../lower-functions.ts';

/** Calls that have no effect and give the same result each time. */
const PURE =
  /^(?:string|len|(?:strings|strconv|filepath|path)\.\w+|fmt\.Sprintf?|mux\.Vars|chi\.URLParam)$|\.(?:Get|(?:Post)?Form(?:Value)?|(?:Default)?Query|(?:Query)?Params?|PathValue|ByName|GetHeader|Referer|Context|String)$/;

export function argumentsOf(call: Syntax | undefined): Syntax[] {
  return call?.field('arguments')?.children ?? [];
}

export function calleeOf(call: Syntax | undefined): string {
  return call?.field('function')?.text ?? '';
}

export function methodOf(call: Syntax | undefined): string {
  return calleeOf(call).replace(/^[^]*\./, '');
}

export function withDescendants(node: Syntax, test: (node: Syntax) => boolean): Syntax[] {
  return [...(test(node) ? [node] : []), ...node.findAll(test)];
}

/** Whether an expression can be evaluated earlier, or twice, with no difference. */
export function isRepeatable(node: Syntax): boolean {
  const hasEffect = (each: Syntax) =>
    each.type === 'call_expression' ? !PURE.test(calleeOf(each)) : each.type === '<-' || each.type === 'func_literal';
  return withDescendants(node, hasEffect).length === 0;
}

/** The declaration at the top of the file that holds a node. */
export function declarationOf(node: Syntax): Syntax {
  return node.parent?.parent ? declarationOf(node.parent) : node;
}

/** The name of the parameter of a node's nearest function whose type matches. */
export function parameterOf(owner: Syntax | undefined, type: RegExp): string | undefined {
  const parameters = declaredIn(owner?.field('parameters'));
  return parameters.find((each) => each.name && each.name.text !== '_' && type.test(each.type?.text ?? ''))?.name?.text;
}

function runsAfterOtherCode(node: Syntax, parent: Syntax): boolean {
  if (parent.type === 'binary_expression')
    return node.role === 'right' && /&&|\|\|/.test(parent.field('operator')?.type ?? '');
  if (/^(?:for_statement|\w+_case)$/.test(parent.type) || node.role === 'alternative') return true;
  return node.role !== 'initializer' && parent.field('initializer') !== undefined;
}

/** The statement before which code can go that must run exactly when a node is evaluated, and see what it sees. */
export function statementAround(draft: Draft, node: Syntax): Syntax | undefined {
  let inner = node;
  for (; inner.parent && inner.parent.type !== 'statement_list'; inner = inner.parent) {
    if (runsAfterOtherCode(inner, inner.parent) || inner.parent.type === 'labeled_statement') return undefined;
  }
  // A `goto` may not jump over a declaration.
  const hasJumps = node.enclosing(FUNCTIONS)?.findAll(({ type }) => type === 'goto_statement').length !== 0;
  return inner.parent && !hasJumps && startsLine(draft.file, inner.start) ? inner : undefined;
}

export function insertBefore(draft: Draft, node: Syntax, code: string): void {
  const statement =
    statementAround(draft, node) ??
    refuse(
      'no-room',
      'The fix needs a statement of its own before this one. Give the call a line of its own and run again.',
    );
  draft.insertLinesBefore(statement, code);
}

/** The element of a struct literal that sets a field. */
export function fieldIn(literal: Syntax | undefined, name: string): Syntax | undefined {
  return literal?.field('body')?.children.find((element) => element.field('key')?.text === name);
}
