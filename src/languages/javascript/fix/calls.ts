import type { Syntax } from '../../../analysis/syntax.ts';
import type { Draft } from '../../../edits/draft.ts';
import { indentationAt, laidOut, startsLine, withSeparator } from '../../../edits/layout.ts';
import { refuse } from '../../../edits/refused.ts';
import { styled } from './style.ts';

// Reading and editing the arguments and statements around a call.

export const FUNCTIONS = new Set([
  'arrow_function',
  'function_expression',
  'function_declaration',
  'method_definition',
  'generator_function',
  'generator_function_declaration',
]);
const LISTS = /^(?:statement_block|program|switch_case|switch_default)$/;

export function unwrapped(node: Syntax): Syntax {
  return node.type === 'parenthesized_expression' && node.first ? unwrapped(node.first) : node;
}

export function argumentsOf(call: Syntax): Syntax[] {
  return call.field('arguments')?.children ?? [];
}

export function propertyOf(object: Syntax | undefined, name: string): Syntax | undefined {
  const properties = object?.type === 'object' ? object.children : [];
  return properties.find((property) => (property.field('key') ?? property).text.replace(/['"]/g, '') === name);
}

/** Removes a property of an options argument, and the argument too if it is the last and has no other. */
export function removeOption(draft: Draft, call: Syntax, property: Syntax): void {
  const options = property.parent ?? property;
  const isAlone = options.children.length === 1 && argumentsOf(call).at(-1) === options;
  if (isAlone) draft.replace(withSeparator(argumentsOf(call), options), '');
  else if (options.children.length === 1) draft.replace(options, '{}');
  else draft.replace(withSeparator(options.children, property), '');
}

export function parameterNames(owner: Syntax): string[] {
  const parameters = owner.field('parameters')?.children ?? owner.fields('parameter');
  return parameters.map((parameter) => (parameter.field('pattern') ?? parameter).text);
}

/** The statement that holds a node. Undefined in the body of an arrow function that has no block. */
export function statementOf(node: Syntax): Syntax | undefined {
  const { parent } = node;
  if (!parent || FUNCTIONS.has(parent.type)) return undefined;
  return LISTS.test(parent.type) || (node.type.endsWith('_statement') && parent.type !== 'export_statement')
    ? node
    : statementOf(parent);
}

export function isInBlock(statement: Syntax): boolean {
  return LISTS.test(statement.parent?.type ?? '');
}

/** Puts statements, written as for `styled`, before the one that holds a node. A lone body gets braces. */
export function insertBefore(draft: Draft, node: Syntax, code: string): void {
  const { file } = draft;
  const statement =
    statementOf(node) ??
    refuse(
      'no-room',
      'A statement is needed inside an expression. Give the function a body with braces and run again.',
    );
  if (isInBlock(statement) && startsLine(file, statement.start))
    return draft.insertLinesBefore(statement, styled(file, code));
  if (isInBlock(statement)) return draft.insert(statement.start, `${code.replaceAll('\n', ' ')} `);
  const owner = statement.parent ?? statement;
  const outer = indentationAt(file, owner.start);
  const inner = outer + file.indent;
  const headEnd = file.text.slice(0, statement.start).trimEnd().length;
  if (file.comments.some(({ end }) => end === headEnd))
    refuse('no-room', 'A statement is needed in a body that has no braces. Add them and run again.');
  draft.replace(
    { start: headEnd, end: statement.start },
    ` {${file.eol}${inner}${laidOut(file, styled(file, code), inner)}${file.eol}${inner}`,
  );
  draft.insert(statement.end, `${file.eol}${outer}}`);
}
