import { flatten } from '../../../analysis/lexers/flat.ts';
import type { ApiModel, LibraryCall, Operand, SinkModel } from '../../../analysis/library/model.ts';
import { receiverOf, remembered, valueAt } from '../../../analysis/library/operands.ts';
import { CONTENT_TYPE, headerSet, htmlBody, noteContentType } from '../../../analysis/library/responses.ts';
import { CORS_HEADER, cookieSinks, responseLeaks } from '../../../analysis/library/settings/index.ts';
import { itemsOf, NOTE, store } from '../../../analysis/solver/containers.ts';
import { join } from '../../../analysis/solver/join.ts';
import { unfold } from '../../../analysis/solver/readings.ts';
import { stringified } from '../../../analysis/solver/strings.ts';
import { constantOf, hasRole, SCALAR, type Value } from '../../../analysis/solver/values.ts';
import { fieldOf } from './structs.ts';

export const WRITER = 'net/http.ResponseWriter';

type Body = (call: LibraryCall) => Operand | undefined;
type MediaType = (call: LibraryCall) => Value | undefined;

export const argumentAt =
  (position: number): Body =>
  (call) =>
    call.args.at(position);

/** The response that a header map or a framework's context belongs to. */
export function responseOf(call: LibraryCall): Value {
  const receiver = receiverOf(call);
  const owner = receiver.kind === 'thing' && receiver.api?.name === WRITER ? receiver.owner : undefined;
  const response = remembered(receiver, 'response') ?? owner ?? receiver;
  return response === receiver ? receiver : responseOf({ ...call, receiver: { value: response, at: call.at } });
}

const declaredType: MediaType = (call) => remembered(responseOf(call), CONTENT_TYPE);

/** The sinks of a call that encodes an argument. A map that is written out hides nothing but its values. */
export function leaks(position: number): SinkModel[] {
  return responseLeaks((call) => {
    const body = call.args[position];
    const items = hasRole(body?.value, 'map') ? itemsOf(body.value) : [];
    return body && items.length > 0 ? { ...body, value: join(items) } : body;
  });
}

/** The sinks of a call that writes a body. `untyped` says what the body is if no media type has been set. */
export function bodySinks(untyped: 'html' | 'text' | 'sniffed', body: Body, type = declaredType): SinkModel[] {
  const markup: Body = (call) => {
    const operand = body(call);
    const args = operand ? [{ ...operand, value: stringified(call.run, operand.value) }] : [];
    return htmlBody(untyped, () => type(call))({ ...call, args });
  };
  return [{ weakness: 'xss', at: markup }, ...responseLeaks(body)];
}

/** With no media type set, the server picks one from the first bytes, and it holds for all that follows. */
export function sniffed(call: LibraryCall): Value {
  const response = responseOf(call);
  const body = valueAt(call, 0);
  if (!body || response.kind !== 'thing' || declaredType(call)) return SCALAR;
  const { readings } = unfold(call.run, stringified(call.run, body));
  if (readings.some((reading) => /^\s*<[!a-z]/i.test(flatten(reading).text))) {
    store(call.run, response, NOTE + CONTENT_TYPE, constantOf('text/html'));
  }
  return SCALAR;
}

/** `Set(name, value)` on a response. The server turns line breaks in a value into spaces, so none can be injected. */
export const SETS_HEADER: ApiModel = {
  evaluate: (call) => noteContentType({ ...call, receiver: { value: responseOf(call), at: call.at } }),
  sinks: [{ weakness: 'open-redirect', at: headerSet('location') }, CORS_HEADER],
};

export function redirect(position: number): ApiModel {
  return { sinks: [{ weakness: 'open-redirect', at: [position] }] };
}

const COOKIE_SINKS = cookieSinks({ name: ['Name'], value: ['Value'], secure: 'Secure', httpOnly: 'HttpOnly' });

/** A call that sends the cookie that a struct describes. */
export function setsCookie(position: number): ApiModel {
  const asOptions = (call: LibraryCall): LibraryCall => {
    const cookie = valueAt(call, position);
    const args = ['Name', 'Value', 'Secure', 'HttpOnly'].flatMap((name) => {
      const value =
        fieldOf(call, cookie, name) ?? (name === 'HttpOnly' ? fieldOf(call, cookie, 'HTTPOnly') : undefined);
      return value ? [{ name, value, at: call.args[position]?.at ?? call.at }] : [];
    });
    return { ...call, args };
  };
  const sinks = COOKIE_SINKS.map(({ safe, at, ...sink }): SinkModel => {
    if (at) return { ...sink, at: (call) => asOptions(call).args.find(({ name }) => name === 'Value') };
    return { ...sink, safe: (call) => safe === true || safe?.(asOptions(call)) === true };
  });
  return { sinks };
}
