import type * as Ir from '../../analysis/ir.ts';
import type { SqlConvention } from '../../analysis/library/sql.ts';
import type { SqlCall, SqlEmitter } from '../../edits/emitter.ts';
import { refuse } from '../../edits/refused.ts';
import { sameSpan } from '../../model/span.ts';
import { assignmentsTo, calleeName, functionOf, usesOf } from '../local-flow.ts';
import type { Job } from '../planner.ts';
import type { Consumer } from '../string-flow.ts';

export function sqlEmitter({ workspace }: Job, path: string): SqlEmitter {
  return (
    workspace.open(path).emitter.sql ??
    refuse('no-codemod', 'There is no codemod that binds parameters in this language.')
  );
}

function otherReader(): never {
  return refuse(
    'string-shared',
    'The query is also passed to other code, which would get the placeholders without their values. Bind them by hand.',
  );
}

/** The function around the sink, if all it does with its query parameter is hand it to the driver. */
function wrapperOf({ workspace, sink }: Job): { closure: Ir.Closure; position: number } | undefined {
  const { file } = workspace.open(sink.path);
  const argument = sink.argument && file.nodesAt(sink.argument).find((node) => node.op === 'name');
  if (!argument) return undefined;
  for (let closure = functionOf(file, argument); closure.op === 'closure'; closure = functionOf(file, closure)) {
    const position = closure.parameters.findIndex(({ name }) => name === argument.name);
    if (position >= 0)
      return assignmentsTo(file, argument.name, closure).length === 0 ? { closure, position } : undefined;
  }
  return undefined;
}

/** How callers of a wrapper pass parameters. One that takes none is given a parameter for them. */
function wrapperConvention(job: Job, closure: Ir.Closure, position: number, inner: SqlCall): SqlConvention {
  const { workspace, sink } = job;
  const { file } = workspace.open(sink.path);
  const emitter = sqlEmitter(job, sink.path);
  const existing = emitter.existing(file, inner);
  const next = closure.parameters[position + 1];
  const passing = { ...inner.convention, binding: inner.named ? 'map' : 'list', variant: 'wrapper' } as const;
  if (existing.kind === 'variable' && next?.name === existing.name) {
    const isOnlyPassed =
      usesOf(file, next.name, closure).length === 1 || assignmentsTo(file, next.name, closure).length === 0;
    if (isOnlyPassed && next.rest !== 'map')
      return { ...passing, binding: next.rest ? 'spread' : passing.binding, keyword: next.name };
  }
  if (existing.kind !== 'none' || next || !emitter.addParameter) {
    refuse(
      'sql-wrapper',
      `The query is run by ${closure.name}(), which has no clear way to take parameters. Give it one after the query and run again.`,
    );
  }
  const keyword = emitter.addParameter(
    workspace.draft(sink.path),
    workspace.node({ ...closure, path: sink.path }),
    inner,
  );
  return { ...passing, keyword };
}

/** The call that is to pass the parameters for a query that a consumer takes: a driver's, or its wrapper's. */
export function destinationOf(job: Job, path: string, { call, argument }: Consumer, named: boolean): SqlCall {
  const { workspace, sink } = job;
  const convention: SqlConvention = sink.convention ?? {};
  const own = { call: workspace.node({ ...call, path }), query: workspace.value({ ...argument.value, path }), named };
  const direct = job
    .sinksIn(path)
    .find((each) => sameSpan(each, call) && each.argument && sameSpan(each.argument, argument.value));
  if (direct)
    return JSON.stringify(direct.convention) === JSON.stringify(convention) ? { ...own, convention } : otherReader();

  const wrapper = wrapperOf(job);
  if (
    !wrapper ||
    !sink.argument ||
    calleeName(call) !== wrapper.closure.name ||
    call.args[wrapper.position] !== argument
  )
    otherReader();
  const inner = {
    call: workspace.node(sink),
    query: workspace.value({ ...sink.argument, path: sink.path }),
    convention,
    named,
  };
  return { ...own, convention: wrapperConvention(job, wrapper.closure, wrapper.position, inner) };
}
