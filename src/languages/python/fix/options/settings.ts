import type { Syntax } from '../../../../analysis/syntax.ts';
import type { Draft } from '../../../../edits/draft.ts';
import type { FixSite } from '../../../../edits/emitter.ts';
import { refuse } from '../../../../edits/refused.ts';
import type { SourceFile } from '../../../../edits/source-file.ts';
import { argumentsOf, keywordOf } from '../calls.ts';
import { useFunction } from '../imports.ts';

// Reading and changing the value of an option, whether it is a named argument, an assignment or an entry.

const FUNCTIONS = new Set(['function_definition']);

export function functionOf(node: Syntax): Syntax | undefined {
  return node.enclosing(FUNCTIONS);
}

/** The last name of what a call calls. */
export function calledName(call: Syntax | undefined): string {
  const callee = call?.type === 'call' ? call.field('function') : undefined;
  return (callee?.field('attribute') ?? callee)?.text ?? '';
}

export function callsIn(scope: Syntax, name: RegExp): Syntax[] {
  return scope.findAll((node) => name.test(calledName(node)));
}

/** The argument at a position, or else the value of the one with one of these names. */
export function argumentAt(call: Syntax, position: number, ...names: string[]): Syntax | undefined {
  const positional = argumentsOf(call).filter(({ type }) => type !== 'keyword_argument');
  return positional[position] ?? keywordOf(call, ...names)?.field('value');
}

export function hasSplat(call: Syntax): boolean {
  return argumentsOf(call).some(({ type }) => type.endsWith('splat'));
}

export function setElsewhere(): never {
  return refuse('setting-elsewhere', 'The value is not written at this place. Change it where it is set.');
}

/** Adds an argument after the last. */
export function addArgument(draft: Draft, call: Syntax, code: string): void {
  const last = argumentsOf(call).at(-1);
  if (call.field('arguments')?.type !== 'argument_list') setElsewhere();
  if (last) draft.insertItemAfter(last, code);
  else draft.insert(call.end - 1, code);
}

/** Gives a named argument a value, whether or not the call has it. */
export function setKeyword(draft: Draft, call: Syntax, name: string, code: string): void {
  const value = keywordOf(call, name)?.field('value');
  if (value) draft.replace(value, code);
  else if (hasSplat(call)) setElsewhere();
  else addArgument(draft, call, `${name}=${code}`);
}

/** The value that a sink sets: that of the first of these named arguments, of its assignment, or the sink itself. */
export function valueSet({ node }: FixSite, ...names: string[]): Syntax {
  if (node.type === 'call') return keywordOf(node, ...names)?.field('value') ?? setElsewhere();
  return node.field('right') ?? node;
}

/** Turns a literal switch. One that comes from a variable may be read by other code too. */
export function turn(draft: Draft, value: Syntax, to: boolean): void {
  if (!/^(?:true|false|integer|none)$/.test(value.type)) setElsewhere();
  draft.replace(value, to ? 'True' : 'False');
}

/** The value of a variable that its function, or else the file, assigns exactly once. Anything else is its own value. */
export function definitionOf(file: SourceFile, node: Syntax): Syntax {
  if (node.type !== 'identifier') return node;
  const bindingsIn = (scope: Syntax | undefined) =>
    scope?.findAll(
      (each) =>
        each.type === 'identifier' &&
        each.text === node.text &&
        (each.role === 'left' || (each.role !== 'value' && /pattern|parameter/.test(each.parent?.type ?? ''))),
    ) ?? [];
  const local = bindingsIn(functionOf(node));
  const [only, ...others] = local.length > 0 ? local : bindingsIn(file.root);
  return (others.length === 0 && only?.parent?.type === 'assignment' && only.parent.field('right')) || node;
}

/** Has a call go to another function of the same module, however the file imports that module. */
export function callSibling(draft: Draft, call: Syntax, module: string, name: string): void {
  const callee = call.field('function') ?? setElsewhere();
  const member = callee.field('attribute');
  if (member) draft.replace(member, name);
  else draft.replace(callee, useFunction(draft, module, name));
}
