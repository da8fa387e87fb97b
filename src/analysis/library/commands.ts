import { itemsOf } from '../solver/containers.ts';
import { alternatives, join } from '../solver/join.ts';
import { hasRole, stringIn, type Value } from '../solver/values.ts';
import type { LibraryCall, Operand } from './model.ts';

const SHELL = /(?:^|[/\\])(?:(?:ba|z|k|da|a)?sh|cmd|powershell|pwsh)(?:\.exe)?$/i;
const LAUNCHER = /(?:^|\/)(?:sudo|doas|env|nohup|nice|timeout)$/;
const SCRIPT_OPTION = /^(?:-[a-z]*c|\/[ck]|-command)$/i;

function wordsOf(call: LibraryCall, { value, at }: Operand): Operand[] {
  const lists = alternatives(value, call.run.state.known).filter((option) => hasRole(option, 'list'));
  if (lists.length === 0) return [{ value, at }];
  const each = lists.map(itemsOf);
  const length = Math.max(...each.map((items) => items.length));
  return Array.from({ length }, (_, index) => ({ value: join(each.flatMap((items) => items[index] ?? [])), at }));
}

function mayBe(pattern: RegExp, value: Value | undefined): boolean {
  if (value?.kind === 'choice') return value.options.some((option) => mayBe(pattern, option));
  return pattern.test(stringIn(value) ?? '');
}

/**
 * The part of an argument list that decides what runs: the script of `sh -c`, or else the program. Operands that are
 * lists are spread.
 */
export function whatRuns(call: LibraryCall, operands: readonly (Operand | undefined)[]): Operand | undefined {
  const all = operands.flatMap((operand) => (operand ? wordsOf(call, operand) : []));
  const shell = mayBe(LAUNCHER, all[0]?.value) ? all.findIndex(({ value }) => mayBe(SHELL, value)) : 0;
  const words = all.slice(Math.max(shell, 0));
  const [program] = words;
  const option = mayBe(SHELL, program?.value) ? words.findIndex(({ value }) => mayBe(SCRIPT_OPTION, value)) : -1;
  return (option > 0 ? words[option + 1] : undefined) ?? program;
}
