import type { BindingRule, LibraryCall, Models, SinkModel } from '../../../analysis/library/model.ts';
import { valueAt } from '../../../analysis/library/operands.ts';
import { cookieSinks, optionOff } from '../../../analysis/library/settings/index.ts';
import { isExpression, lastName } from '../../../analysis/library/settings/surroundings.ts';
import { UNKNOWN } from '../../../analysis/solver/values.ts';
import { RESPONSE } from './http.ts';
import { constructs, propertyOf } from './objects.ts';

const COOKIE = 'System.Web.HttpCookie';

/** The flags are properties of an object among the arguments. If the program did not make it here, nothing is known. */
function flagsOf(position: number): SinkModel[] {
  const flag = (name: string) => (call: LibraryCall) => {
    const holder = valueAt(call, position);
    const isOpaque = holder && (holder.kind !== 'thing' || (!holder.api && holder.role !== 'map'));
    return isOpaque ? UNKNOWN : propertyOf(holder, name);
  };
  return cookieSinks({ name: [0], value: [1], secure: flag('Secure'), httpOnly: flag('HttpOnly') });
}

/** Judges `Add(cookie)` as if it were `Append(name, value, cookie)`. */
function ofCookieObject(sink: SinkModel): SinkModel {
  const spread = (call: LibraryCall): LibraryCall => {
    const cookie = valueAt(call, 0) ?? UNKNOWN;
    const values = [propertyOf(cookie, 'Name'), propertyOf(cookie, 'Value'), cookie];
    return { ...call, args: values.map((value) => ({ value: value ?? UNKNOWN, at: call.at })) };
  };
  const { at, safe } = sink;
  return {
    ...sink,
    at: at && ((call) => spread(call).args[1]),
    safe: (call) => typeof safe === 'function' && safe(spread(call)),
  };
}

export const cookies: Models = {
  'Microsoft.AspNetCore.Http.CookieOptions.Secure': {},
  'Microsoft.AspNetCore.Http.CookieSecurePolicy.{None,Always,SameAsRequest}': {},
  [`${RESPONSE}.Cookies.Append`]: { sinks: flagsOf(2) },
  [COOKIE]: { evaluate: constructs(COOKIE, 'Name', 'Value') },
  [`${RESPONSE}.{Cookies.{Add,Set},AppendCookie,SetCookie}`]: { sinks: flagsOf(2).map(ofCookieObject) },
};

/** `options.Cookie.HttpOnly = …`, in the options of sessions, of authentication or of any other middleware. */
export const COOKIE_BUILDER: BindingRule = {
  name: /^HttpOnly$/,
  sinks: [
    {
      ...optionOff('script-readable-cookie', [0]),
      when: ({ at }) =>
        isExpression(at) && at.op === 'assign' && at.target.op === 'field' && lastName(at.target.object) === 'Cookie',
    },
  ],
};
