import { HAZARD } from '../../hazards.ts';
import { itemsOf } from '../../solver/containers.ts';
import { liveHazards } from '../../solver/taint.ts';
import { hasRole, primitiveIn, stringIn, type Value } from '../../solver/values.ts';
import type { LibraryCall, SinkModel, Slot } from '../model.ts';
import { stringAt, valueAt } from '../operands.ts';
import { headerSet } from '../responses.ts';
import { mustBeUnpredictable } from './randomness.ts';
import { wordsOf } from './surroundings.ts';
import { type Switch, switchValue } from './switches.ts';

const SENSITIVE_COOKIE = /sess|token|\bauth(?!or\b)|jwt|\bsid\b|login|remember|pass|secret|\buser(?: ?(?:id|name))?$/;
/** A page's scripts have to read this one. */
const CSRF_COOKIE = /[cx]srf/;

export interface CookieApi {
  name: readonly Slot[];
  value: readonly Slot[];
  secure: Switch;
  httpOnly: Switch;
}

/** For a call that sets a cookie. A flag is a flaw when it is off, or left out for a cookie that identifies a user. */
export function cookieSinks(api: CookieApi): SinkModel[] {
  const nameOf = (call: LibraryCall) => wordsOf(stringAt(call, ...api.name) ?? '');
  const lacks = (call: LibraryCall, flag: Switch) => {
    const content = primitiveIn(valueAt(call, ...api.value));
    const isDeletion = content === '' || content === null;
    if (isDeletion) return false;
    const value = switchValue(call, flag);
    if (value) return value.kind === 'constant' && !value.assumed && !value.value;
    return SENSITIVE_COOKIE.test(nameOf(call)) && !call.args.some(({ spread }) => spread);
  };
  return [
    { weakness: 'insecure-cookie', safe: (call) => !lacks(call, api.secure) },
    {
      weakness: 'script-readable-cookie',
      safe: (call) => !lacks(call, api.httpOnly) || CSRF_COOKIE.test(nameOf(call)),
    },
    mustBeUnpredictable(api.value),
  ];
}

/** Whether a value lets every site in: `*`, `true`, a list with `*` in it, or the request's own unchecked origin. */
export function allowsAnyOrigin(call: LibraryCall, value: Value | undefined): boolean {
  if (!value) return false;
  if (hasRole(value, 'list')) return itemsOf(value).some((item) => allowsAnyOrigin(call, item));
  if (primitiveIn(value) === true || /^(?:\*|\^?\.\*\$?)$/.test(stringIn(value) ?? '')) return true;
  return (liveHazards(value.taint, call.run.state.known) & HAZARD.requestHost) !== 0;
}

/** For a CORS middleware or setter. `byDefault` says what it allows when no origin is given. */
export function corsSink(origin: Switch, byDefault: 'open' | 'closed' = 'closed'): SinkModel {
  return {
    weakness: 'open-cors',
    safe(call) {
      const value = switchValue(call, origin);
      return value ? !allowsAnyOrigin(call, value) : byDefault === 'closed' || call.args.some(({ spread }) => spread);
    },
  };
}

const allowedOrigin = headerSet('access-control-allow-origin');

/** For any call that sets response headers, as `set(name, value)` or from a map. */
export const CORS_HEADER: SinkModel = {
  ...corsSink((call) => allowedOrigin(call)?.value),
  when: (call) => allowedOrigin(call) !== undefined,
};
