import type { LibraryCall, Models, Operand, SinkModel } from '../../../analysis/library/model.ts';
import { objectOf, remembered, valueAt } from '../../../analysis/library/operands.ts';
import { CONTENT_TYPE, htmlBody, noteContentType } from '../../../analysis/library/responses.ts';
import { responseLeaks } from '../../../analysis/library/settings/index.ts';
import { alternatives, join } from '../../../analysis/solver/join.ts';
import { hasRole, isStructured, UNKNOWN, type Value } from '../../../analysis/solver/values.ts';
import { note } from './objects.ts';
import { HEADER_SINKS } from './servlets.ts';

// Spring and JAX-RS both answer with a value that a handler returns: text, or an entity that is built in steps.

const MEDIA_TYPES = {
  TEXT_HTML: 'text/html',
  TEXT_PLAIN: 'text/plain',
  APPLICATION_JSON: 'application/json',
  APPLICATION_XHTML_XML: 'application/xhtml+xml',
};

export function mediaTypes(type: string): Models {
  const named = Object.entries(MEDIA_TYPES).map(
    ([name, constant]) => [`${type}.${name}{,_VALUE,_TYPE}`, { constant }] as const,
  );
  return Object.fromEntries(named);
}

export interface EntityApi {
  /** Static methods that start an entity, with its body as the first argument if they take one. */
  withBody: string;
  withoutBody: string;
  setsBody: string;
  setsType: string;
}

/** A media type that is given as such, or among headers. */
const typeIn = (value: Value | undefined) => (value?.kind === 'constant' ? value : remembered(value, CONTENT_TYPE));

export function entityModels(type: string, api: EntityApi, framework: string): Models {
  const builder = `${type}.Builder`;
  const started = (call: LibraryCall) =>
    objectOf(call, builder, { body: valueAt(call, 0), [CONTENT_TYPE]: typeIn(valueAt(call, 1)) });
  const redirect: SinkModel = { weakness: 'open-redirect', at: [0], convention: { framework } };
  return {
    [type]: { evaluate: started, sinks: responseLeaks() },
    [`${type}.${api.withBody}`]: { evaluate: started, sinks: responseLeaks() },
    [`${type}.${api.withoutBody}`]: { returns: builder },
    [`${builder}.*`]: { returns: 'receiver' },
    [`${builder}.${api.setsBody}`]: {
      evaluate: (call) => note(call, 'body', valueAt(call, 0)),
      sinks: responseLeaks(),
    },
    [`${builder}.${api.setsType}`]: { evaluate: (call) => note(call, CONTENT_TYPE, valueAt(call, 0)) },
    [`${builder}.header`]: { evaluate: noteContentType, returns: 'receiver', sinks: HEADER_SINKS },
    [`${builder}.headers`]: {
      evaluate: (call) => note(call, CONTENT_TYPE, remembered(valueAt(call, 0), CONTENT_TYPE) ?? UNKNOWN),
    },
    [`${builder}.location`]: { returns: 'receiver', sinks: [redirect] },
  };
}

/** An entity's body can be any object, so only what is known to be text counts. */
function isText(value: Value): boolean {
  if (value.kind === 'choice') return value.options.some(isText);
  return value.kind === 'text' || (hasRole(value, 'unknown') && value.taint?.raw === true && !value.api);
}

/** Sinks for what a handler returns. `untyped` says how a reply goes out when it names no media type itself. */
export function replySinks(untyped: 'html' | 'text', framework: string): SinkModel[] {
  const markupIn = (call: LibraryCall, reply: Operand): Value[] => {
    const body = remembered(reply.value, 'body');
    if (body && !isText(body)) return [];
    const markup = htmlBody(untyped, () => remembered(reply.value, CONTENT_TYPE));
    const found = markup({ ...call, args: [{ ...reply, value: body ?? reply.value }] });
    return found && (body || !isStructured(reply.value)) ? [found.value] : [];
  };
  const at = (call: LibraryCall): Operand | undefined => {
    const [reply] = call.args;
    if (!reply) return undefined;
    const texts = alternatives(reply.value, call.run.state.known).flatMap((value) =>
      markupIn(call, { ...reply, value }),
    );
    return texts.length > 0 ? { value: join(texts), at: reply.at } : undefined;
  };
  return [{ weakness: 'xss', at, convention: { framework } }];
}
