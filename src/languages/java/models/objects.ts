import type { ApiModel, LibraryCall } from '../../../analysis/library/model.ts';
import { receiverOf, stringAt, valueAt } from '../../../analysis/library/operands.ts';
import { CONTENT, cellIn, NOTE, store } from '../../../analysis/solver/containers.ts';
import { partOf, readSource } from '../../../analysis/solver/members.ts';
import { thingOf, unknownWith, type Value } from '../../../analysis/solver/values.ts';

// Behaviours that Java's getters, setters and wrappers share.

/** Has the receiver remember a value, and gives the receiver. */
export function note(call: LibraryCall, name: string, value: Value | undefined): Value {
  const receiver = receiverOf(call);
  if (receiver.kind === 'thing' && value) store(call.run, receiver, NOTE + name, value);
  return receiver;
}

/** An object that stands for some text, as a path or an address does. */
export function withContent({ run }: LibraryCall, type: string, text: Value): Value {
  const object = thingOf('unknown', { api: run.apis.find(type), taint: text.taint });
  cellIn(object, CONTENT).value = text;
  return object;
}

export const firstArgument = (call: LibraryCall) => valueAt(call, 0);

/** A getter of outside data. It gives the same data each time, so one call can be checked and the next one used. */
export function part(vouches = 0) {
  return (call: LibraryCall): Value | undefined => {
    const { taint } = receiverOf(call);
    return taint && call.args.length === 0
      ? unknownWith(partOf(call.run, taint, call.method, call.at, vouches))
      : undefined;
  };
}

/** A getter that reads outside data. Where no argument names the data, the getter does. */
export function sourceGetter(kind: 'text' | 'form' | 'archiveEntry', type?: string): ApiModel {
  return {
    evaluate(call) {
      const { run, at, method, args } = call;
      const name = args.length === 0 ? '' : stringAt(call, 0);
      const key = name === undefined ? undefined : `${method}(${name})`;
      return thingOf('unknown', { api: type ? run.apis.find(type) : undefined, taint: readSource(run, kind, at, key) });
    },
  };
}
