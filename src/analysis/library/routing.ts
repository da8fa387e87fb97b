import { itemsOf } from '../solver/containers.ts';
import { registerHandler } from '../solver/handlers.ts';
import { asksForLogin, mount } from '../solver/routes.ts';
import { hasRole, stringIn, type Value } from '../solver/values.ts';
import type { Handler, LibraryCall } from './model.ts';
import { receiverOf } from './operands.ts';

/** The arguments, with lists of them spread. */
export function flatArguments(call: LibraryCall): Value[] {
  return call.args.flatMap(({ value }) => (hasRole(value, 'list') ? itemsOf(value) : [value]));
}

function isLoginCheck(value: Value): boolean {
  return value.kind === 'thing' && asksForLogin(value.code?.symbol ?? value.api?.name ?? '');
}

export interface Routing extends Omit<Handler, 'routes'> {
  /** The HTTP method. Unless given, it is the name of the method that was called. */
  method?: string;
  pattern?: string;
  router?: Value;
}

/** `router.get(pattern, ...middleware, handler)`. Gives the router, for chained calls. */
export function declareRoute(call: LibraryCall, { method = call.method, pattern, router, ...handler }: Routing): Value {
  const values = flatArguments(call);
  const patterns = pattern === undefined ? values.flatMap((value) => stringIn(value) ?? []) : [pattern];
  const functions = values.filter((value) => value.kind === 'choice' || hasRole(value, 'function'));
  const last = functions.at(-1);
  const behindLogin = values.some((value) => value !== last && isLoginCheck(value));
  const routes = patterns.map((each) => ({
    router: router ?? receiverOf(call),
    method: /^(?:all|any|handle\w*)$/i.test(method) ? 'ANY' : method,
    pattern: each,
    behindLogin,
  }));
  for (const each of functions) registerHandler(call.run, each, each === last ? { ...handler, routes } : handler);
  return receiverOf(call);
}

/** `app.use(prefix?, ...middleware, router?)`. `handlerFor` says how each function among them is called. */
export function useMiddleware(call: LibraryCall, handlerFor: (middleware: Value) => Handler): Value {
  const values = flatArguments(call);
  const parent = receiverOf(call);
  const prefix = stringIn(values[0]) ?? '';
  const behindLogin = values.some(isLoginCheck);
  for (const value of values) {
    if (hasRole(value, 'function')) registerHandler(call.run, value, handlerFor(value));
    else if (value.kind === 'thing' && value.api) mount(call.run.routes, value, { parent, prefix, behindLogin });
  }
  return parent;
}
