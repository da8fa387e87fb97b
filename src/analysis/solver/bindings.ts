import type { Span } from '../../model/span.ts';
import type * as Ir from '../ir.ts';
import type { Operand, SinkModel } from '../library/model.ts';
import type { Run } from './run.ts';
import { observeSink } from './sinks.ts';
import type { Value } from './values.ts';

const NO_SINKS: readonly SinkModel[] = [];

/** Applies the rules that judge a value by the name that it is given. */
export function checkBinding(run: Run, name: string, value: Operand, at: Span): void {
  const rules = run.semantics.bindings;
  if (!rules || name.startsWith('%')) return;
  let sinks = run.bindings.get(name);
  if (!sinks) {
    const fitting = rules.filter((rule) => rule.name.test(name));
    sinks = fitting.length > 0 ? fitting.flatMap((rule) => rule.sinks) : NO_SINKS;
    run.bindings.set(name, sinks);
  }
  if (sinks.length === 0) return;
  // What a name is given is judged where it is written, so this is no reason to follow calls of the function.
  const { effective } = run.entry;
  for (const sink of sinks)
    observeSink({ run, at, method: name, receiver: undefined, args: [value] }, `${name}=`, sink);
  run.entry.effective = effective;
}

/** `password == "literal"` gives the literal a name as much as an assignment does, if the other side is outside data. */
export function checkComparison(run: Run, node: Ir.Operator, values: readonly Value[]): void {
  const side = node.operands.findIndex((_, index) => !values[index]?.taint);
  const [at, other, value] = [node.operands[side], node.operands[1 - side], values[side]];
  if (!at || !other || !value || !values[1 - side]?.taint) return;
  const key = other.op === 'call' ? other.args[0]?.value : other.op === 'field' ? other.key : other;
  const name = typeof key === 'string' ? key : key?.op === 'constant' ? key.value : key?.op === 'name' && key.name;
  if (typeof name === 'string') checkBinding(run, name, { value, at }, node);
}
