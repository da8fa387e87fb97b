import { HAZARD, PATH } from '../hazards.ts';
import { CONTENT, cellIn } from '../solver/containers.ts';
import { derivedFrom } from '../solver/library-calls.ts';
import { concatenate } from '../solver/strings.ts';
import { liveHazards } from '../solver/taint.ts';
import { constantOf, thingOf, type Value } from '../solver/values.ts';
import type { ApiModel, LibraryCall, SinkModel, Slot } from './model.ts';

export interface PathJoining {
  /** An absolute part discards those before it. */
  restarts?: boolean;
  /** `..` is resolved, so that the result's prefix can be checked. */
  normalises?: boolean;
  /** The modelled type of the result, if it is an object rather than a string. */
  type?: string;
}

const SEPARATOR = constantOf('/');

/** Joins the receiver, if it is a value rather than a module, and the positional arguments. */
export function joinedPath({ restarts, normalises, type }: PathJoining) {
  return (call: LibraryCall): Value => {
    const { run, at, receiver } = call;
    const isValue = receiver && !(receiver.value.kind === 'thing' && receiver.value.role === 'imported');
    const operands = [...(isValue ? [receiver] : []), ...call.args.filter(({ name }) => name === undefined)];
    const values = operands.flatMap(({ value }, index) => (index === 0 ? [value] : [SEPARATOR, value]));
    const spans = operands.flatMap((operand, index) => (index === 0 ? [operand.at] : [undefined, operand.at]));
    const joined = concatenate(run, at, values, { spans, restarts, clears: normalises ? HAZARD.pathUnresolved : 0 });
    // The working folder, which a relative path is resolved against, is not known.
    const text = joined.kind === 'constant' ? constantOf(joined.value, true) : joined;
    if (!type) return text;
    const path = thingOf('unknown', { api: run.apis.find(type), taint: text.taint });
    cellIn(path, CONTENT).value = text;
    return path;
  };
}

/** The last part of a path. Taken alone it is at worst `..`, which names a folder and no file. */
export const BASE_NAME: ApiModel = { clears: PATH | HAZARD.pathUnresolved };

/** A path's folder, or what it shares with another. Comparing that with a fixed folder checks a resolved path. */
export function enclosingFolder(call: LibraryCall): Value {
  const { run, at, receiver, args } = call;
  const inputs = [...(receiver ? [receiver] : []), ...args].map(({ value }) => value);
  const { taint } = derivedFrom(run, at, inputs, {});
  const isResolved = (liveHazards(taint, run.state.known) & HAZARD.pathUnresolved) === 0;
  return derivedFrom(run, at, inputs, { vouches: isResolved ? PATH : 0 });
}

/** The way from a folder to a path. It starts with `..` exactly when the path is outside. */
export function relativePath(call: LibraryCall): Value {
  const inputs = call.args.map(({ value }) => value);
  return derivedFrom(call.run, call.at, inputs, { vouches: PATH, clears: HAZARD.pathUnresolved });
}

export function pathSink(...at: Slot[]): SinkModel {
  return { weakness: 'path-traversal', at };
}
