import type { Syntax } from '../../../analysis/syntax.ts';
import type { Draft } from '../../../edits/draft.ts';
import { startsLine, withSeparator } from '../../../edits/layout.ts';
import { refuse } from '../../../edits/refused.ts';

// Reading and editing the arguments and statements around a call.

export function argumentsOf(call: Syntax): Syntax[] {
  return call.field('arguments')?.children ?? [];
}

export function keywordOf(call: Syntax, ...names: string[]): Syntax | undefined {
  return argumentsOf(call).find(
    (argument) => argument.type === 'keyword_argument' && names.includes(argument.field('name')?.text ?? ''),
  );
}

export function removeArgument(draft: Draft, call: Syntax, argument: Syntax): void {
  draft.replace(withSeparator(argumentsOf(call), argument), '');
}

export function statementOf(node: Syntax): Syntax {
  const { parent } = node;
  return !parent || parent.type === 'block' || parent.type === 'module' ? node : statementOf(parent);
}

/** Puts statements before the one that holds a node. */
export function insertBefore(draft: Draft, node: Syntax, code: string): void {
  const statement = statementOf(node);
  if (startsLine(draft.file, statement.start)) draft.insertLinesBefore(statement, code);
  else if (/^(?:expression|return)_statement$/.test(statement.type))
    draft.insert(statement.start, `${code.replaceAll('\n', '; ')}; `);
  else refuse('no-room', 'A statement is needed where none can stand. Put the code on lines of its own and run again.');
}
