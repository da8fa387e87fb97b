import type { LibraryCall, Models } from '../../../analysis/library/model.ts';
import { valueAt } from '../../../analysis/library/operands.ts';
import { callFunction } from '../../../analysis/solver/calls.ts';
import { genericReceiver } from '../../../analysis/solver/classes.ts';
import type { Run } from '../../../analysis/solver/run.ts';
import { fork } from '../../../analysis/solver/state.ts';
import { hasRole, type Thing, UNKNOWN, type Value } from '../../../analysis/solver/values.ts';
import { groupBy } from '../../../model/group-by.ts';
import { nameOfType } from '../lower-types.ts';

const MAX_HANDLERS = 4;

const handlersByRun = new WeakMap<Run, Map<string, Thing[]>>();

/** The program's `Handle` methods, by the class of message that each takes. */
function handlersOf(run: Run): Map<string, Thing[]> {
  const handlers =
    handlersByRun.get(run) ??
    groupBy(run.functions.values(), ({ code }) =>
      code?.node.op === 'closure' && code.node.name === 'Handle' && code.node.body
        ? nameOfType(code.node.parameters[0]?.type).replace(/^.*\./, '')
        : undefined,
    );
  handlersByRun.set(run, handlers);
  return handlers;
}

function classOf(value: Value | undefined): Thing | undefined {
  return hasRole(value, 'instance') ? classOf(value.parents?.[0]) : hasRole(value, 'class') ? value : undefined;
}

/** Many programs call every message `Command` or `Query`, inside a class that also holds its handler. */
function dispatch(call: LibraryCall): Value {
  const { run, at, args } = call;
  const message = classOf(valueAt(call, 0))?.code;
  const all = (message && run.entry.exposed && handlersOf(run).get(message.node.name)) || [];
  const beside = all.filter(({ code }) => code?.scope.path === message?.scope.path);
  const handlers = beside.length > 0 ? beside : all;
  if (handlers.length === 0 || handlers.length > MAX_HANDLERS) return UNKNOWN;
  return fork(
    run.state,
    handlers.map((handler) => () => {
      const self = handler.code && genericReceiver(run, handler.code);
      return callFunction(run, handler, { self, at, args: args.slice(0, 1) });
    }),
  );
}

export const mediators: Models = {
  'MediatR.{IMediator,ISender,IPublisher}.{Send,Publish}': { evaluate: dispatch },
};
