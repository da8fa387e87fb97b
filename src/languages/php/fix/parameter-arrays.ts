import type { Syntax } from '../../../analysis/syntax.ts';
import type { Draft } from '../../../edits/draft.ts';
import type { ExistingParameters, SqlParameter } from '../../../edits/emitter.ts';
import { refuse } from '../../../edits/refused.ts';
import type { SourceFile } from '../../../edits/source-file.ts';
import { groupBy } from '../../../model/group-by.ts';
import { literal } from './strings.ts';
import { argumentsOf, isPositional } from './syntax.ts';

export function existingIn(array: Syntax | undefined): ExistingParameters {
  if (!array) return { kind: 'none' };
  if (array.type === 'variable_name') return { kind: 'variable', name: array.text };
  const isWritten =
    array.type === 'array_creation_expression' && !array.children.some((item) => item.child('variadic_unpacking'));
  return isWritten ? { kind: 'written', count: array.children.length } : { kind: 'other' };
}

function itemCode(file: SourceFile, { name, code }: SqlParameter, named: boolean, prefix = ':'): string {
  return named ? `${literal(file, prefix + name)} => ${code}` : code;
}

function merged(arrays: readonly string[]): string {
  return arrays.length > 1 ? `array_merge(${arrays.join(', ')})` : (arrays[0] ?? '[]');
}

/** An array of parameters, some of which may be arrays of them. */
export function arrayCode(file: SourceFile, parameters: readonly SqlParameter[], named: boolean): string {
  const runs: SqlParameter[][] = [];
  for (const parameter of parameters) {
    const last = runs.at(-1);
    if (last && !parameter.spread && !last[0]?.spread) last.push(parameter);
    else runs.push([parameter]);
  }
  return merged(
    runs.map((run) =>
      run[0]?.spread ? run[0].code : `[${run.map((each) => itemCode(file, each, named, '')).join(', ')}]`,
    ),
  );
}

function addToWritten(draft: Draft, array: Syntax, parameters: readonly SqlParameter[], named: boolean): void {
  const { file } = draft;
  const items = array.children;
  const prefix = /^['"]:/.test(items[0]?.text ?? '') ? ':' : '';
  if (!named && items.some((item) => item.child('=>')))
    refuse('sql-parameter-order', 'The parameters have keys of their own. Add the new one by hand.');
  for (const [after, group] of groupBy(parameters, (each) => (each.after === 'all' ? items.length : each.after))) {
    const code = group.map((each) => itemCode(file, each, named, prefix)).join(', ');
    const [previous, next] = [items[after - 1], items[after]];
    if (previous) draft.insertItemAfter(previous, code);
    else if (next) draft.insertItemBefore(next, code);
    else draft.insert(array.end - 1, code);
  }
}

/** Adds parameters to the array that a call takes at a position, or gives it one. */
export function addToArgument(
  draft: Draft,
  call: Syntax,
  position: number,
  parameters: readonly SqlParameter[],
  named: boolean,
): void {
  const { file } = draft;
  const args = argumentsOf(call);
  const array = args[position];
  if (!isPositional(call) || args.length < position)
    refuse('sql-call-shape', 'The call’s arguments are named or spread. Add the parameters by hand.');
  if (!array) {
    const last = args.at(-1);
    const code = arrayCode(file, parameters, named);
    return last ? draft.insertItemAfter(last, code) : draft.insert(call.end - 1, code);
  }
  if (existingIn(array).kind === 'written' && !parameters.some(({ spread }) => spread))
    return addToWritten(draft, array, parameters, named);
  const before = parameters.filter(({ after }) => after === 0);
  const isLast = ({ after }: SqlParameter) =>
    after === 'all' || (array.type === 'array_creation_expression' && after === array.children.length && after > 0);
  const behind = parameters.filter(isLast);
  if (before.length + behind.length < parameters.length)
    refuse('sql-parameter-order', 'The new parameters belong among those that the query has. Bind them by hand.');
  const codeOf = (group: readonly SqlParameter[]) => (group.length > 0 ? [arrayCode(file, group, named)] : []);
  draft.replace(array, merged([...codeOf(before), array.text, ...codeOf(behind)]));
}
