import { flatten } from '../../../analysis/lexers/flat.ts';
import type { LibraryCall, Models, SinkModel } from '../../../analysis/library/model.ts';
import { objectOf, receiverOf, remembered, valueAt } from '../../../analysis/library/operands.ts';
import { headerSet } from '../../../analysis/library/responses.ts';
import { cookieSinks, optionOff } from '../../../analysis/library/settings/index.ts';
import { unfold } from '../../../analysis/solver/readings.ts';
import { stringified } from '../../../analysis/solver/strings.ts';
import { constantOf, primitiveIn, UNKNOWN, type Value } from '../../../analysis/solver/values.ts';
import { note, part } from './objects.ts';
import { RESPONSE } from './servlets.ts';

const COOKIE = 'javax.servlet.http.Cookie';
const BUILDER = 'org.springframework.http.ResponseCookie';

const FLAGS = cookieSinks({ name: ['name'], value: ['value'], secure: 'secure', httpOnly: 'httpOnly' });

/** Judges a cookie object as if its parts were the arguments of one call. */
function sends(cookieOf: (call: LibraryCall) => Value | undefined): SinkModel[] {
  const spelledOut = (call: LibraryCall): LibraryCall => {
    const args = ['name', 'value', 'secure', 'httpOnly'].flatMap((name) => {
      const value = remembered(cookieOf(call), name);
      return value ? [{ name, value, at: call.at }] : [];
    });
    return { ...call, args };
  };
  const isSet = (call: LibraryCall) =>
    remembered(cookieOf(call), 'name') !== undefined && primitiveIn(remembered(cookieOf(call), 'age')) !== 0;
  return FLAGS.map((sink) => ({
    ...sink,
    when: isSet,
    at: sink.at && ((call) => spelledOut(call).args[1]),
    safe: (call) => typeof sink.safe === 'function' && sink.safe(spelledOut(call)),
  }));
}

/** A cookie that is written out by hand, as the value of a `Set-Cookie` header. */
function cookieInHeader(call: LibraryCall): Value | undefined {
  const header = headerSet('set-cookie')(call);
  const [reading] = header ? unfold(call.run, stringified(call.run, header.value)).readings : [];
  const text = reading ? flatten(reading).text : '';
  const name = /^([\w-]+)=[^;]/.exec(text)?.[1];
  if (!name) return undefined;
  const flag = (pattern: RegExp) => (pattern.test(text) ? constantOf(true) : undefined);
  const flags = { secure: flag(/;\s*secure/i), httpOnly: flag(/;\s*httponly/i) };
  return objectOf(call, COOKIE, { name: constantOf(name), value: header?.value, ...flags });
}

function newCookie(type: string) {
  return (call: LibraryCall) => objectOf(call, type, { name: valueAt(call, 0), value: valueAt(call, 1) ?? UNKNOWN });
}

const keeps = (name: string) => ({ evaluate: (call: LibraryCall) => note(call, name, valueAt(call, 0)) });
const gives = (name: string) => ({
  evaluate: (call: LibraryCall) => remembered(receiverOf(call), name) ?? part()(call),
});

export const cookies: Models = {
  [COOKIE]: { evaluate: newCookie(COOKIE) },
  [`${COOKIE}.getName`]: gives('name'),
  [`${COOKIE}.getValue`]: gives('value'),
  [`{${COOKIE}.setValue,${BUILDER}.value}`]: keeps('value'),
  [`{${COOKIE}.setSecure,${BUILDER}.secure}`]: keeps('secure'),
  [`{${COOKIE}.setHttpOnly,${BUILDER}.httpOnly}`]: keeps('httpOnly'),
  [`{${COOKIE}.setMaxAge,${BUILDER}.maxAge}`]: keeps('age'),
  [`${RESPONSE}.addCookie`]: { sinks: sends((call) => valueAt(call, 0)) },
  [`${RESPONSE}.{setHeader,addHeader}`]: { sinks: sends(cookieInHeader) },
  [`${BUILDER}.from`]: { evaluate: newCookie(BUILDER) },
  [`${BUILDER}.{path,domain,sameSite}`]: { returns: 'receiver' },
  [`${BUILDER}.build`]: { sinks: sends(receiverOf) },
  'javax.servlet.SessionCookieConfig.setSecure': { sinks: [optionOff('insecure-cookie', [0])] },
  'javax.servlet.SessionCookieConfig.setHttpOnly': { sinks: [optionOff('script-readable-cookie', [0])] },
};
