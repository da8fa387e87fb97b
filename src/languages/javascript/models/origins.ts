import type { LibraryCall, Operand } from '../../../analysis/library/model.ts';
import { itemsOf, KEYS, REST, stored } from '../../../analysis/solver/containers.ts';
import { alternatives, join } from '../../../analysis/solver/join.ts';
import type { Taint } from '../../../analysis/solver/taint.ts';
import { hasRole, NULL, type Value } from '../../../analysis/solver/values.ts';
import type { Span } from '../../../model/span.ts';

const MAX_STEPS = 200;
const MAX_NESTING = 4;

/** Every step in the history of a value. The key of a read spells its path, as in `express.Request.body.name`. */
export function stepsOf({ taint }: Value): Taint[] {
  const steps = new Set(taint ? [taint] : []);
  for (const step of steps) if (steps.size < MAX_STEPS) for (const parent of step.parents) steps.add(parent);
  return [...steps];
}

/** The values inside lists, maps, choices and built strings. */
export function leavesOf(value: Value, depth = MAX_NESTING): Value[] {
  const isContainer = hasRole(value, 'map') || hasRole(value, 'list');
  const inner = value.kind === 'text' ? value.parts : value.kind === 'choice' ? value.options : undefined;
  const parts = isContainer ? itemsOf(value) : inner;
  return parts && depth > 0 ? parts.flatMap((part) => leavesOf(part, depth - 1)) : [value];
}

/** An operand that stands for some parts of another. With none it is harmless. */
export function partsOf({ at }: Operand, values: readonly Value[]): Operand {
  return { value: values.length > 0 ? join(values) : NULL, at };
}

/** A member of an argument that is a map of options. */
export function memberAt(position: number, ...names: string[]) {
  return ({ args }: LibraryCall): Operand | undefined => {
    const options = args[position];
    if (!options || !hasRole(options.value, 'map')) return undefined;
    const map = options.value;
    const value = names.map((name) => stored(map, name)).find(Boolean);
    return value && { value, at: options.at };
  };
}

/** As much of an operand as is a request's whole body or query, as it came or spread into another object. */
export function wholeInput({ run }: LibraryCall, operand: Operand | undefined): Operand | undefined {
  if (!operand) return undefined;
  const isWhole = (taint: Taint | undefined) => taint?.source === 'data' || taint?.source === 'form';
  const found = alternatives(operand.value, run.state.known).flatMap((value): Value[] => {
    if (!hasRole(value, 'map')) return isWhole(value.taint) && !hasRole(value, 'instance') ? [value] : [];
    const rest = stored(value, REST);
    return rest && stored(value, KEYS)?.taint?.parents.some(isWhole) ? [rest] : [];
  });
  return partsOf(operand, found);
}

/** Several values as one operand, each with the place where it is written, so that a fixer can treat each there. */
export function sideBySide(
  { run }: LibraryCall,
  within: Span,
  parts: readonly { value: Value; at: Span | undefined }[],
): Operand {
  const origin = { path: run.scope.path, within, parts: parts.map(({ at }) => at) };
  return { value: { kind: 'text', taint: undefined, parts: parts.map(({ value }) => value), origin }, at: within };
}
