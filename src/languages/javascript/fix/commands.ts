import type { Draft } from '../../../edits/draft.ts';
import type { ShellCommand } from '../../../edits/emitter.ts';
import { refuse } from '../../../edits/refused.ts';
import { argumentsOf, propertyOf, removeOption } from './calls.ts';
import { useFunction } from './imports.ts';
import { concatenate } from './strings.ts';

const WITHOUT_SHELL: Record<string, string> = {
  'child_process.exec': 'execFile',
  'child_process.execSync': 'execFileSync',
};

function needsShell(): never {
  return refuse('needs-shell', 'This call has no form without a shell that gives the same result.');
}

export function runWithoutShell(draft: Draft, { call, line, argument, words, sink }: ShellCommand): void {
  const [program = '', ...rest] = words.map((parts) => concatenate(draft.file, parts));
  const list = `[${rest.join(', ')}]`;
  const callee = call.field('function');
  const [, second] = argumentsOf(call);
  const shell = propertyOf(second, 'shell');
  const replacement = WITHOUT_SHELL[sink.api];
  const name = callee?.field('property') ?? callee;
  if (replacement) {
    // A promisified or renamed function is shared with other calls, and options from elsewhere may ask for a shell.
    const hasForeignOptions =
      second && !/^(?:object|arrow_function|function_expression)$/.test(second.type) && argumentsOf(call).length > 2;
    if (!name || !sink.api.endsWith(`.${name.text}`) || shell || hasForeignOptions || /promisify/.test(draft.file.text))
      needsShell();
    draft.replace(name, name === callee ? useFunction(draft, 'child_process', replacement) : replacement);
  } else if (shell?.field('value')?.type === 'true') {
    removeOption(draft, call, shell);
  } else {
    needsShell();
  }
  if (line.start >= argument.start && line.end <= argument.end) return draft.replace(argument, `${program}, ${list}`);
  const variable = line.parent?.field('name');
  const isFixed = words[0]?.every((part) => typeof part === 'string');
  if (!variable || line.parent?.field('type') || !isFixed) needsShell();
  const renamed = draft.localName(
    ['args', 'commandArgs'],
    call.enclosing(
      new Set(['program', 'arrow_function', 'function_expression', 'function_declaration', 'method_definition']),
    ) ?? call,
    String(call.start),
  );
  draft.replace(variable, renamed);
  draft.replace(line, list);
  draft.replace(argument, `${program}, ${renamed}`);
}
