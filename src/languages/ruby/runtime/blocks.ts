import type { LibraryCall, Operand } from '../../../analysis/library/model.ts';
import { callBack } from '../../../analysis/solver/calls.ts';
import { readIndex } from '../../../analysis/solver/members.ts';
import type { Run } from '../../../analysis/solver/run.ts';
import { constantOf, hasRole, type Thing, type Value } from '../../../analysis/solver/values.ts';
import type { Span } from '../../../model/span.ts';
import { BLOCK } from '../lowering.ts';

type Arguments = Pick<LibraryCall, 'args'>;

export function blockOf({ args }: Arguments): Thing | undefined {
  const block = args.find(({ name }) => name === BLOCK)?.value;
  return hasRole(block, 'function') ? block : undefined;
}

export function positional({ args }: Arguments): Operand[] {
  return args.filter(({ name }) => name === undefined);
}

export function withoutBlock<Call extends Arguments>(call: Call): Call {
  return { ...call, args: call.args.filter(({ name }) => name !== BLOCK) };
}

export function parameterCount(block: Thing | undefined): number {
  return block?.code?.node.op === 'closure' ? block.code.node.parameters.length : 0;
}

/** Runs a call's block, if it has one. A block with several parameters takes one value apart. */
export function yieldTo(call: Arguments & { run: Run; at: Span }, ...values: Value[]): Value | undefined {
  const { run, at } = call;
  const block = blockOf(call);
  const [only] = values;
  const count = parameterCount(block);
  const isUnpacked = only !== undefined && values.length === 1 && count > 1;
  const given = isUnpacked
    ? Array.from({ length: count }, (_, index) => readIndex(run, only, constantOf(index), at))
    : values;
  return block && callBack(run, block, given, at);
}
