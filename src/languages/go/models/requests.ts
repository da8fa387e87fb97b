import { HAZARD, REDIRECT, URL_HOST } from '../../../analysis/hazards.ts';
import type { ApiModel, LibraryCall } from '../../../analysis/library/model.ts';
import { receiverOf, remembered, stringAt, valueAt } from '../../../analysis/library/operands.ts';
import { NOTE, store } from '../../../analysis/solver/containers.ts';
import { without } from '../../../analysis/solver/join.ts';
import { partOf, readSource } from '../../../analysis/solver/members.ts';
import { thingOf, UNKNOWN, unknownWith, type Value } from '../../../analysis/solver/values.ts';
import { results } from './results.ts';

export const REQUEST_URL = 'net/http.%RequestURL';
export const REQUEST_PATH = `${REQUEST_URL}.Path`;
export const UPLOAD = 'mime/multipart.FileHeader';

/** A request's own path starts with one slash, so it names no other host. */
export const OWN_PATH = URL_HOST;
/** Nobody can make another person's browser send a false host name. */
export const OWN_HOST = REDIRECT | HAZARD.newline;

/** One named value from a part of the request. Two reads of one name are the same data. */
export function input(part: string, position = 0, lacks = 0): ApiModel {
  return {
    evaluate(call) {
      const { run, at } = call;
      return without(unknownWith(partOf(run, readSource(run, 'form', at, part), stringAt(call, position), at)), lacks);
    },
  };
}

/** A header's value holds no line break. */
export const HEADER = input('header', 0, HAZARD.newline);
/** The request's path and query, as they were sent. */
export const TARGET = input('target', 0, OWN_PATH | HAZARD.newline);

/** All the named values of a part of the request. */
export function inputs(part: string, type?: string): ApiModel {
  return {
    evaluate: ({ run, at }) =>
      thingOf('unknown', { api: type ? run.apis.find(type) : undefined, taint: readSource(run, 'form', at, part) }),
  };
}

export function uploadedFile(call: LibraryCall): Value {
  const { run, at } = call;
  const taint = readSource(run, 'text', at);
  return results(call, [unknownWith(taint), thingOf('unknown', { api: run.apis.find(UPLOAD), taint }), UNKNOWN]);
}

/** `context.Set(key, value)` and `context.Get(key)`. */
export const KEEPS: ApiModel = {
  evaluate(call) {
    const context = receiverOf(call);
    if (context.kind === 'thing') store(call.run, context, `${NOTE}kept ${stringAt(call, 0)}`, valueAt(call, 1));
    return UNKNOWN;
  },
};
export const KEPT: ApiModel = {
  evaluate: (call) => remembered(receiverOf(call), `kept ${stringAt(call, 0) ?? ''}`) ?? UNKNOWN,
};
