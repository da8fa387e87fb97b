import type { EntryRule, Handler, LibraryCall, Models } from '../../../analysis/library/model.ts';
import { objectOf, optionOf, receiverOf, remembered, stringAt, valueAt } from '../../../analysis/library/operands.ts';
import { callBack } from '../../../analysis/solver/calls.ts';
import { cellIn, NOTE } from '../../../analysis/solver/containers.ts';
import { registerHandler } from '../../../analysis/solver/handlers.ts';
import { asksForLogin, mount } from '../../../analysis/solver/routes.ts';
import type { Run } from '../../../analysis/solver/run.ts';
import { constantOf, hasRole, stringIn, type Thing, UNKNOWN, type Value } from '../../../analysis/solver/values.ts';
import { callableAt, classNamed, methodOf } from '../runtime/callables.ts';
import { RESPONSE_BODY, routeParameter, stringsIn } from './symfony.ts';

const ROUTE = 'Illuminate.Support.Facades.Route';
const GROUP = 'Illuminate.Routing.RouteRegistrar';
const RESULT = 'laravel.action-result';
const CONTROLLERS = String.raw`App\Http\Controllers`;
const RESOURCE = [
  ['index', 'GET', ''],
  ['create', 'GET', '/create'],
  ['store', 'POST', ''],
  ['show', 'GET', '/{id}'],
  ['edit', 'GET', '/{id}/edit'],
  ['update', 'PUT', '/{id}'],
  ['destroy', 'DELETE', '/{id}'],
] as const;

/** The groups whose closures are running, innermost last. */
const openGroups = new WeakMap<Run, Thing[]>();

/** The route or group that a chain of calls describes. The chain's first call makes it. */
function groupOf(call: LibraryCall): Thing {
  const receiver = receiverOf(call);
  if (receiver.kind === 'thing' && receiver.api?.name === GROUP) return receiver;
  const { run } = call;
  const parent = openGroups.get(run)?.at(-1);
  const group = objectOf(call, GROUP, { controller: remembered(parent, 'controller') });
  const isApi = !parent && /(?:^|\/)routes\/api\.php$/.test(run.scope.path);
  mount(run.routes, group, { parent: undefined, prefix: isApi ? '/api' : '' });
  if (parent) mount(run.routes, group, { parent, prefix: '' });
  return group;
}

function configure(call: LibraryCall, option: (name: string) => Value | undefined): Thing {
  const group = groupOf(call);
  const [own] = call.run.routes.mounts.get(group) ?? [];
  const prefix = stringIn(option('prefix'));
  if (own && prefix) own.prefix += `/${prefix.replace(/^\//, '')}`;
  if (own) own.behindLogin ||= stringsIn(option('middleware')).some(asksForLogin);
  const controller = option('controller');
  if (controller) cellIn(group, `${NOTE}controller`).value = controller;
  return group;
}

function runGroup(call: LibraryCall): Value {
  const { run, at } = call;
  const group = configure(call, (name) => optionOf(call, name));
  const outer = openGroups.get(run) ?? [];
  openGroups.set(run, [...outer, group]);
  const body = valueAt(call, -1);
  if (hasRole(body, 'function')) callBack(run, body, [], at);
  openGroups.set(run, outer);
  return group;
}

/** Older routes name a controller by text, relative to the folder of controllers. */
function controllerIn(call: LibraryCall, value: Value): Value {
  const name = stringIn(value);
  if (name === undefined) return value;
  const full = classNamed(call, name);
  return hasRole(full, 'class') ? full : classNamed(call, `${CONTROLLERS}\\${name}`);
}

function actionAt(call: LibraryCall, position: number, group: Thing): Value {
  const text = stringAt(call, position) ?? stringIn(optionOf(call, 'uses'));
  if (text === undefined) return callableAt(call, position);
  const [name = '', method] = text.split('@');
  const shared = remembered(group, 'controller');
  if (shared && !method) return methodOf(call, shared, name);
  return methodOf(call, controllerIn(call, constantOf(name)), method ?? '__invoke');
}

function handlerFor(action: Value): Handler {
  const node = action.kind === 'thing' ? action.code?.node : undefined;
  const parameters = node?.op === 'closure' ? node.parameters.map((each) => routeParameter({ node: each })) : [];
  return { parameters, returns: RESULT };
}

function declare(call: LibraryCall): Value {
  const router = groupOf(call);
  const first = Number(call.method === 'match');
  const methods = first === 1 ? stringsIn(valueAt(call, 0)) : [call.method];
  const pattern = stringAt(call, first) ?? '';
  const action = actionAt(call, first + 1, router);
  const routes = methods.map((method) => ({ router, method, pattern }));
  registerHandler(call.run, action, { ...handlerFor(action), routes });
  return router;
}

function declareResource(call: LibraryCall): Value {
  const router = groupOf(call);
  const controller = controllerIn(call, valueAt(call, 1) ?? UNKNOWN);
  for (const [name, method, rest] of RESOURCE) {
    const action = methodOf(call, controller, name);
    const routes = [{ router, method, pattern: `${stringAt(call, 0) ?? ''}${rest}` }];
    registerHandler(call.run, action, { ...handlerFor(action), routes });
  }
  return router;
}

/** A controller's method that takes the request, when its route could not be followed. */
export const laravelAction: EntryRule = (view) => {
  const takesRequest = view.node.parameters.some(({ type }) => type?.op === 'name' && type.name.endsWith('Request'));
  const isAction = takesRequest && view.path.includes('Http/Controllers/') && view.node.returns === undefined;
  return isAction ? { parameters: [], returns: RESULT, guessed: true } : undefined;
};

export const laravelRoutes: Models = {
  [`${GROUP}.{get,post,put,patch,delete,options,any,match}`]: { evaluate: declare },
  [`${GROUP}.{resource,apiResource}`]: { evaluate: declareResource },
  [`${GROUP}.group`]: { evaluate: runGroup },
  [`${GROUP}.*`]: {
    evaluate: (call) => configure(call, (name) => (name === call.method ? valueAt(call, 0) : undefined)),
  },
  [`{${ROUTE},Illuminate.Routing.Router}`]: { like: GROUP },
  [RESULT]: { sinks: RESPONSE_BODY },
};
