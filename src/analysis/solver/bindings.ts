import type { Span } from '../../model/span.ts';
import type { Operand } from '../library/model.ts';
import type { Run } from './run.ts';
import { observeSink } from './sinks.ts';

/** Applies the rules that judge a value by the name that it is given. */
export function checkBinding(run: Run, name: string, value: Operand, at: Span): void {
  const rules = run.semantics.bindings;
  if (!rules) return;
  let sinks = run.bindings.get(name);
  if (!sinks) {
    sinks = rules.flatMap((rule) => (rule.name.test(name) ? rule.sinks : []));
    run.bindings.set(name, sinks);
  }
  for (const sink of sinks)
    observeSink({ run, at, method: name, receiver: undefined, args: [value] }, `${name}=`, sink);
}
