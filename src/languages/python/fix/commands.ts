import type { Syntax } from '../../../analysis/syntax.ts';
import type { Draft } from '../../../edits/draft.ts';
import type { ShellCommand } from '../../../edits/emitter.ts';
import { refuse } from '../../../edits/refused.ts';
import { argumentsOf, keywordOf, removeArgument } from './calls.ts';
import { useFunction } from './imports.ts';
import { concatenate } from './strings.ts';

/** `os.system` gives a wait status and `subprocess.call` an exit code. They agree only on whether it is zero. */
function usesOnlySuccess(call: Syntax): boolean {
  const { parent } = call;
  return (
    parent?.type === 'expression_statement' ||
    (parent?.type === 'comparison_operator' && /[=!]=\s*0$/.test(parent.text))
  );
}

export function runWithoutShell(draft: Draft, { call, line, words, sink }: ShellCommand): void {
  const shell = keywordOf(call, 'shell');
  const callee = call.field('function');
  const hasOtherOptions =
    keywordOf(call, 'executable') !== undefined || argumentsOf(call).some(({ type }) => type.endsWith('splat'));
  if (shell?.field('value')?.type === 'true' && !hasOtherOptions) {
    removeArgument(draft, call, shell);
  } else if (sink.api === 'os.system' && callee && usesOnlySuccess(call) && !keywordOf(call, 'command')) {
    draft.replace(callee, useFunction(draft, 'subprocess', 'call'));
  } else {
    refuse('needs-shell', 'This call has no form without a shell that gives the same result.');
  }
  if (line.parent?.field('type')) refuse('needs-shell', 'The command is declared as a string.');
  draft.replace(line, `[${words.map((parts) => concatenate(draft.file, parts)).join(', ')}]`);
}
