import { posix } from 'node:path';
import type { LibraryCall, Models } from '../../../analysis/library/model.ts';
import { objectOf, receiverOf, remembered, stringAt, valueAt } from '../../../analysis/library/operands.ts';
import { itemsOf } from '../../../analysis/solver/containers.ts';
import { registerHandler } from '../../../analysis/solver/handlers.ts';
import { alternatives } from '../../../analysis/solver/join.ts';
import { mount } from '../../../analysis/solver/routes.ts';
import { constantOf, hasRole, stringIn, UNKNOWN, type Value } from '../../../analysis/solver/values.ts';
import { boundParameter } from './binding.ts';
import { CONTEXT } from './http.ts';
import { apiNameOf, CHAINED } from './objects.ts';
import { REPLIES } from './results.ts';

const APPLICATION = 'Microsoft.AspNetCore.Builder.WebApplication';
const GROUP = 'Microsoft.AspNetCore.Routing.RouteGroupBuilder';

/**
 * A route or group of its own, so that `RequireAuthorization` can be called on it afterwards. On a builder that is not
 * known it stays unmounted, and so gives way to the same route as a caller declares it.
 */
function newGroup(call: LibraryCall, prefix: string): Value {
  const parent = receiverOf(call);
  const isKnown = apiNameOf(parent) === 'WebApplication' || call.run.routes.mounts.has(parent);
  const group = objectOf(call, GROUP, { prefix: constantOf(isKnown ? '' : unmountedPrefix(parent) + prefix) });
  if (isKnown) mount(call.run.routes, group, { parent, prefix });
  return group;
}

function unmountedPrefix(router: Value): string {
  return stringIn(remembered(router, 'prefix')) ?? '';
}

function methodsOf(call: LibraryCall): string[] {
  const listed = valueAt(call, 1);
  if (hasRole(listed, 'list')) return itemsOf(listed).flatMap((item) => stringIn(item) ?? []);
  return [/^Map(Get|Post|Put|Patch|Delete)$/.exec(call.method)?.[1] ?? 'ANY'];
}

function mapRoute(call: LibraryCall): Value | undefined {
  const { run } = call;
  const functions = alternatives(valueAt(call, -1) ?? UNKNOWN, run.state.known).filter((each) =>
    hasRole(each, 'function'),
  );
  const pattern = stringAt(call, 0) ?? stringAt(call, 1) ?? '';
  if (functions.length === 0 || (call.method === 'Map' && !pattern.startsWith('/'))) return undefined;
  const router = newGroup(call, '');
  for (const target of functions) {
    if (target.code?.node.op !== 'closure') continue;
    const binder = { run, path: target.code.scope.path, patterns: [pattern], injects: true };
    const { parameters } = target.code.node;
    // One parameter with no type makes it a `RequestDelegate`.
    const isDelegate = parameters.length === 1 && !parameters[0]?.type && !parameters[0]?.annotations?.length;
    registerHandler(run, target, {
      parameters: isDelegate ? [{ type: CONTEXT }] : parameters.map((each) => boundParameter(binder, each)),
      routes: methodsOf(call).map((method) => ({
        router,
        method,
        pattern: posix.join(unmountedPrefix(router), pattern),
      })),
      returns: REPLIES.data,
    });
  }
  return router;
}

function useMiddleware(call: LibraryCall): Value | undefined {
  const middleware = valueAt(call, 0);
  const node = hasRole(middleware, 'function') ? middleware.code?.node : undefined;
  if (!middleware || node?.op !== 'closure' || node.parameters.length !== (call.method === 'Use' ? 2 : 1))
    return undefined;
  registerHandler(call.run, middleware, { parameters: [{ type: CONTEXT }] });
  return receiverOf(call);
}

function requireLogin(call: LibraryCall): Value {
  const { routes } = call.run;
  const group = receiverOf(call);
  if (routes.mounts.has(group)) mount(routes, group, { parent: undefined, prefix: '', behindLogin: true });
  return group;
}

export const minimalApis: Models = {
  [`${APPLICATION}.Create`]: { returns: APPLICATION },
  [`${APPLICATION}.Create{,Slim}Builder`]: { returns: `${APPLICATION}Builder` },
  [`${APPLICATION}Builder.Build`]: { returns: APPLICATION },
  [`{${APPLICATION},Microsoft.AspNetCore.Builder.IApplicationBuilder}.{Use,Run}`]: { evaluate: useMiddleware },
  '*.Map{,Get,Post,Put,Patch,Delete,Methods,Fallback}': { evaluate: mapRoute },
  '*.MapGroup': { evaluate: (call) => newGroup(call, stringAt(call, 0) ?? '') },
  [`${GROUP}.RequireAuthorization`]: { evaluate: requireLogin },
  [`${GROUP}.{With{Name,Tags,OpenApi,Summary,Description,Metadata},Produces{,Problem},AddEndpointFilter,Require{Cors,RateLimiting}}`]:
    CHAINED,
};
