import type { Node } from '../../../analysis/ir.ts';
import type { ApiModel, LibraryCall } from '../../../analysis/library/model.ts';
import { objectOf, receiverOf, valueAt } from '../../../analysis/library/operands.ts';
import { isExpression } from '../../../analysis/library/settings/surroundings.ts';
import { store, stored } from '../../../analysis/solver/containers.ts';
import { callLibrary } from '../../../analysis/solver/library-calls.ts';
import { readSource } from '../../../analysis/solver/members.ts';
import { hasRole, thingOf, type Value } from '../../../analysis/solver/values.ts';
import { REFERENT } from '../names.ts';

// Behaviours that properties, `out` arguments and extension methods share.

export const givesArgument = (call: LibraryCall) => valueAt(call, 0);

/** What the program has assigned to a property of a library's object. */
export function propertyOf(object: Value | undefined, name: string): Value | undefined {
  return object?.kind === 'thing' ? stored(object, name) : undefined;
}

/** The last name of a library's constant or class, such as `Parse` for `DtdProcessing.Parse`. */
export function apiNameOf(value: Value | undefined): string | undefined {
  return value?.kind === 'thing' ? value.api?.member : undefined;
}

/** A constructor whose arguments are the first values of these properties. */
export function constructs(type: string, ...properties: string[]) {
  return (call: LibraryCall): Value => {
    const object = objectOf(call, type);
    for (const [position, name] of properties.entries()) store(call.run, object, name, valueAt(call, position));
    return object;
  };
}

/** Fills the call's last argument, which is written with `out`. */
export function giveOut({ run, args }: LibraryCall, value: Value | undefined): void {
  const box = args.at(-1)?.value;
  if (value && hasRole(box, 'map')) store(run, box, REFERENT, value);
}

/** Hands a call on to another API's model. */
export function callAs(call: LibraryCall, name: string): Value | undefined {
  const api = call.run.apis.find(name);
  return api && callLibrary(call.run, api, call);
}

/** An extension method of a library's class, which is meant wherever a file can see that class. */
export function extensionOf(holder: string, when: (call: LibraryCall) => boolean = () => true): ApiModel {
  const simple = holder.slice(holder.lastIndexOf('.') + 1);
  return {
    evaluate(call) {
      const { linker, scope } = call.run;
      const applies = linker.module(simple, scope.path).library === holder && when(call);
      return applies ? callAs(call, `${holder}.${call.method}`) : undefined;
    },
  };
}

function spelling(node: Node): string | undefined {
  if (node.op === 'name') return node.name;
  if (node.op === 'constant') return String(node.value);
  if (node.op !== 'field') return undefined;
  const parts = [spelling(node.object), typeof node.key === 'string' ? node.key : spelling(node.key)];
  return parts.includes(undefined) ? undefined : parts.join('.');
}

/** A property or indexer that reads outside data. Two reads that are spelled alike give the same data. */
export function sourceProperty(kind: 'text' | 'archiveEntry'): ApiModel {
  return {
    getter: true,
    evaluate({ run, at }) {
      // A text box is known by its own name, which is what says that it holds a password.
      const key = isExpression(at) ? spelling(at)?.replace(/\.(?:Text|Value)$/, '') : undefined;
      return thingOf('unknown', { taint: readSource(run, kind, at, key && `.${key}`) });
    },
  };
}

/** For a chain of calls on a builder whose other methods have no model. */
export const CHAINED: ApiModel = { evaluate: receiverOf };
