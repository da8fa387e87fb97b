import type { ApiModel } from '../../../analysis/library/model.ts';
import { valueAt } from '../../../analysis/library/operands.ts';
import { sqlSink } from '../../../analysis/library/sql.ts';

/** A builder's method that takes a map of values, which it binds, or a condition as text, which it leaves as it is. */
export function textCondition(returns: string, maxArguments = Number.POSITIVE_INFINITY): ApiModel {
  return {
    returns,
    sinks: [{ ...sqlSink(), when: (call) => call.args.length <= maxArguments && valueAt(call, 0)?.kind === 'text' }],
  };
}
