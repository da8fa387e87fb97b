import type { ApiModel, LibraryCall, Models, Operand } from '../../../analysis/library/model.ts';
import { receiverOf, remembered, objectOf, valueAt } from '../../../analysis/library/operands.ts';
import { callValue } from '../../../analysis/solver/calls.ts';
import { entriesOf, itemsOf, listOf, mapOf } from '../../../analysis/solver/containers.ts';
import { hasRole, thingOf, UNKNOWN, type Value } from '../../../analysis/solver/values.ts';

// Calls that run later, or on another thread or machine. Each is followed where it is asked for.

function start({ run, at }: LibraryCall, target: Value | undefined, args: readonly Operand[]): Value | undefined {
  if (!hasRole(target, 'function') && !hasRole(target, 'imported')) return undefined;
  const { alive } = run.state;
  const result = callValue(run, target, { args, at });
  // Whatever it throws, it throws elsewhere.
  run.state.alive = alive;
  return result;
}

/** Arguments that are given as a tuple and a dictionary. */
function spread({ at }: LibraryCall, positional: Value | undefined, named: Value | undefined): Operand[] {
  return [
    ...(hasRole(positional, 'list') ? itemsOf(positional).map((value) => ({ value, at })) : []),
    ...(hasRole(named, 'map') ? entriesOf(named).map(([name, value]) => ({ value, at, name })) : []),
  ];
}

/** `submit(function, *args)`, with the function at this position. */
function submits(position: number): ApiModel {
  return { evaluate: (call) => start(call, valueAt(call, position), call.args.slice(position + 1)) };
}

function partial(call: LibraryCall): Value {
  const [target, ...rest] = call.args;
  const bound = objectOf(call, 'functools.partial', {
    target: target?.value,
    positional: listOf(rest.flatMap(({ name, value }) => (name === undefined ? value : []))),
    named: mapOf(rest.flatMap(({ name, value }) => (name ? [[name, value] as const] : []))),
  });
  return thingOf('unknown', { api: call.run.apis.find('functools.partial.__call__'), owner: bound });
}

function callPartial(call: LibraryCall): Value {
  const bound = receiverOf(call);
  const args = [...spread(call, remembered(bound, 'positional'), remembered(bound, 'named')), ...call.args];
  return callValue(call.run, remembered(bound, 'target') ?? UNKNOWN, { args, at: call.at });
}

export const tasks: Models = {
  '{threading.Thread,multiprocessing.Process}': {
    evaluate(call) {
      start(call, valueAt(call, 'target'), spread(call, valueAt(call, 'args'), valueAt(call, 'kwargs')));
      return UNKNOWN;
    },
  },
  '{asyncio.to_thread,starlette.concurrency.run_in_threadpool,fastapi.concurrency.run_in_threadpool}': submits(0),
  '*.{submit,add_task,spawn,enqueue,start_background_task}': submits(0),
  '*.run_in_executor': submits(1),
  '*.delay': { evaluate: (call) => start(call, receiverOf(call), call.args) && UNKNOWN },
  '*.apply_async': {
    evaluate: (call) =>
      start(call, receiverOf(call), spread(call, valueAt(call, 0, 'args'), valueAt(call, 1, 'kwargs'))) && UNKNOWN,
  },
  'functools.partial': { evaluate: partial },
  'functools.partial.__call__': { evaluate: callPartial },
};
