import { HAZARD, HTML_ESCAPED } from '../../../analysis/hazards.ts';
import type { Node } from '../../../analysis/ir.ts';
import type {
  EntryRule,
  FunctionView,
  Handler,
  LibraryCall,
  Models,
  Operand,
  RouteModel,
  SinkModel,
  Slot,
} from '../../../analysis/library/model.ts';
import { values } from '../../../analysis/library/collections.ts';
import { objectOf, optionOf, receiverOf, remembered, stringAt, valueAt } from '../../../analysis/library/operands.ts';
import { pathSink } from '../../../analysis/library/paths.ts';
import { CONTENT_TYPE, headerIn, headerSet, htmlBody, unpacked } from '../../../analysis/library/responses.ts';
import { CORS_HEADER, corsSink, optionOn, responseLeaks } from '../../../analysis/library/settings/index.ts';
import { lastName, statementsOf, wordsIn } from '../../../analysis/library/settings/surroundings.ts';
import { savesUpload } from '../../../analysis/library/uploads.ts';
import { itemsOf, taintIn } from '../../../analysis/solver/containers.ts';
import { asksForLogin, mount } from '../../../analysis/solver/routes.ts';
import type { Run } from '../../../analysis/solver/run.ts';
import { hasRole, SCALAR, stringIn, type Value } from '../../../analysis/solver/values.ts';
import { checkCsrfExemption } from './csrf.ts';
import { HTTP_METHODS, isMethodOf, methodsIn, patternParameters, registerView, validatedParameter } from './routes.ts';
import { HEADERS, OWN_ADDRESS, OWN_PATH, OWN_ROUTE, REFERRER, SET_COOKIE, session, setHeader } from './web.ts';

const RESULT = 'flask.view-result';
const RESOURCE = 'flask_restful.Resource';
/** What a resource returns goes out as JSON. */
const RESOURCE_RESULT = 'flask.jsonify';

function declaredRoutes({ run, annotations }: FunctionView): RouteModel[] {
  const behindLogin = annotations.some(({ name }) => asksForLogin(name));
  return annotations.flatMap(({ api, name, receiver, args }) => {
    const pattern = stringIn(args[0]?.value);
    // `route` on an application that could not be traced is still a route.
    const isRoute = api ? /^(?:flask\.Flask|bottle|sanic)\./.test(api) : name === 'route';
    if (!isRoute || pattern === undefined || !(name === 'route' || HTTP_METHODS.includes(name))) return [];
    const listed = optionOf({ run, args }, 'methods') ?? optionOf({ run, args }, 'method');
    const methods = name === 'route' ? methodsIn(listed) : [name];
    return methods.map((method) => ({ router: receiver, method, pattern, behindLogin }));
  });
}

/** A method of a class, with the routes of Flask-RESTX's `@namespace.route(…)` if it has one. */
function classView(view: FunctionView): Handler | undefined {
  const { node } = view;
  if (!isMethodOf(view, 'flask.views.MethodView')) return undefined;
  const routes = (view.owner()?.annotations ?? []).flatMap(({ name, receiver, args }) => {
    const pattern = name === 'route' ? stringIn(args[0]?.value) : undefined;
    return pattern === undefined ? [] : { router: receiver, method: node.name, pattern };
  });
  const patterns = routes.map(({ pattern }) => pattern);
  const parameters =
    routes.length > 0
      ? patternParameters(node, patterns)
      : node.parameters.map((each) => validatedParameter(node, each) ?? { source: 'text' as const });
  return { parameters, routes, returns: isMethodOf(view, RESOURCE) ? RESOURCE_RESULT : RESULT };
}

const hooksOfRun = new WeakMap<Run, Value[]>();

/** A function that runs before each request matters to the views if it leaves some of the request in `g`. */
function noteHook({ run, node }: FunctionView): void {
  const words = wordsIn(node);
  const hook = /\bg\b/.test(words) && /\brequest\b/.test(words) ? run.functions.get(node) : undefined;
  if (hook) hooksOfRun.set(run, [...(hooksOfRun.get(run) ?? []), hook]);
}

/** Bottle and Sanic declare their routes as Flask does. */
export const flaskView: EntryRule = (view) => {
  const { run, node, annotations } = view;
  const routes = declaredRoutes(view);
  const patterns = routes.map(({ pattern }) => pattern);
  const isFrom = (library: string) => annotations.some(({ api }) => api?.startsWith(library));
  if (routes.length > 0) {
    checkCsrfExemption(run, run.functions.get(node));
    if (isFrom('sanic.'))
      return { parameters: [{ type: 'sanic.Request' }, ...patternParameters(node, patterns, 1)], routes };
    const isFlask = run.libraries.has('flask') || run.libraries.has('quart');
    const returns = isFrom('bottle.') ? 'bottle.page' : isFlask ? RESULT : undefined;
    const last = annotations.findLastIndex(({ name }) => name === 'route' || HTTP_METHODS.includes(name));
    const decorators = node.annotations?.slice(last + 1).toReversed();
    const before = () => hooksOfRun.get(run) ?? [];
    return { parameters: patternParameters(node, patterns), routes, returns, decorators, before };
  }
  if (isFrom('flask.Flask.before_')) noteHook(view);
  if (isFrom('flask_socketio.')) return { parameters: node.parameters.map(() => ({ source: 'data' })) };
  if (isFrom('flask.Flask.after_request')) return { parameters: [{ type: 'flask.Response' }] };
  const handled = annotations.find(({ api }) => api === 'flask.Flask.errorhandler')?.args[0]?.value;
  if (!handled) return classView(view);
  // The errors of a status or class of the application's own carry messages that are meant for the client.
  const isAnyError = handled.kind === 'thing' && handled.api?.name === 'builtins.Exception';
  return { parameters: [isAnyError ? { source: 'error' } : undefined], returns: RESULT };
};

function addUrlRule(call: LibraryCall): Value {
  const view = valueAt(call, 'view_func', 2);
  registerView(call.run, remembered(view, 'class') ?? view, {
    router: receiverOf(call),
    patterns: [stringAt(call, 0, 'rule') ?? ''],
    methods: methodsIn(valueAt(call, 'methods')),
    returns: RESULT,
  });
  return SCALAR;
}

function addResource(call: LibraryCall): Value {
  const patterns = call.args.flatMap(({ name, value }) => (name === undefined ? (stringIn(value) ?? []) : []));
  registerView(call.run, valueAt(call, 0), { router: receiverOf(call), patterns, returns: RESOURCE_RESULT });
  return SCALAR;
}

/** A router with a prefix of its own, which may be on another from the start. */
function newRouter(call: LibraryCall, type: string, prefix = '', parent?: Value): Value {
  const router = objectOf(call, type);
  mount(call.run.routes, router, { parent: parent?.kind === 'thing' ? parent : undefined, prefix });
  return router;
}

function addRouter(prefixSlot: readonly Slot[]) {
  return (call: LibraryCall): Value => {
    const router = valueAt(call, 0);
    const prefix = stringAt(call, ...prefixSlot);
    // A prefix given here replaces the router's own.
    if (router && prefix !== undefined) call.run.routes.mounts.delete(router);
    if (router) mount(call.run.routes, router, { parent: receiverOf(call), prefix: prefix ?? '' });
    return SCALAR;
  };
}

/** Flask-CORS takes origins directly, or for each of its `resources`. */
function corsOrigins(call: LibraryCall): Value | undefined {
  const resources = optionOf(call, 'resources');
  const args = hasRole(resources, 'map') ? itemsOf(resources).map((value) => ({ value, at: call.at })) : [];
  return optionOf(call, 'origins') ?? optionOf({ run: call.run, args }, 'origins');
}

/** The body of `body`, `(body, status)` or `(body, status, headers)`, if it goes out as HTML. */
function viewBody(call: LibraryCall): Operand | undefined {
  const [first] = call.args;
  const args = first && call.args.length === 1 ? unpacked(first) : call.args;
  const isJsonList =
    args.length > 3 ||
    (args !== call.args && args.slice(1).some(({ value }) => value.taint && value.kind !== 'choice'));
  const headers = optionOf(call, 'headers');
  const rest = { run: call.run, args: [...args.slice(1), ...(headers ? [{ value: headers, at: call.at }] : [])] };
  const type = optionOf(call, 'mimetype') ?? optionOf(call, 'content_type') ?? headerIn(rest, CONTENT_TYPE);
  return isJsonList ? undefined : htmlBody('html', () => type)({ ...call, args });
}

/** `Markup(text).striptags()` only borrows the class's methods. */
function staysMarkup({ run, at, args }: LibraryCall): boolean {
  const borrows = (node: Node) =>
    node.op === 'call' &&
    node.callee.op === 'field' &&
    node.callee.object === at &&
    /^(?:unescape|striptags)$/.test(lastName(node.callee));
  return !args[0]?.value.taint || !statementsOf(run.frame).some(borrows);
}

/** The argument of `jsonify` that holds an error's details, or else its first. */
function jsonMember({ run, args }: LibraryCall): Operand | undefined {
  return args.find(({ value }) => (taintIn(run, value)?.carried ?? 0) & HAZARD.errorDetail) ?? args[0];
}

const XSS: SinkModel = { weakness: 'xss', at: viewBody, convention: { framework: 'flask' } };
const REDIRECT = { weakness: 'open-redirect', convention: { framework: 'flask' } } as const;
const BODY = [XSS, ...responseLeaks(), CORS_HEADER, { ...REDIRECT, at: headerSet('location') }];

export const flask: Models = {
  'flask.Flask.{route,get,post,put,patch,delete,errorhandler,after_request,before_request,before_app_request}': {},
  'flask.Flask.run': { sinks: [optionOn('debug-mode', 'debug')] },
  'flask.Flask.debug=': { sinks: [optionOn('debug-mode', [0])] },
  'flask.Flask.add_url_rule': { evaluate: addUrlRule },
  'flask.Flask.register_blueprint': { evaluate: addRouter(['url_prefix']) },
  'flask.Blueprint': {
    like: 'flask.Flask',
    evaluate: (call) => newRouter(call, 'flask.Blueprint', stringAt(call, 'url_prefix')),
  },
  'connexion.request': { type: 'flask.Request' },
  'connexion.{App,FlaskApp}.run': { like: 'flask.Flask.run' },
  'connexion.{App,FlaskApp}.app': { type: 'flask.Flask' },
  quart: { like: 'flask' },
  'quart.Quart': { like: 'flask.Flask' },
  'flask.current_app': { type: 'flask.Flask' },
  'flask.views.MethodView.as_view': {
    evaluate: (call) => objectOf(call, 'flask.views.MethodView', { class: receiverOf(call) }),
  },
  'flask.g.get': {},
  'flask_socketio.SocketIO.{on,event}': {},
  'flask_cors.CORS': { sinks: [corsSink(corsOrigins, 'open')] },

  '{flask_restful,flask_restx,flask_restplus}.Api': {
    evaluate: (call) => newRouter(call, 'flask_restful.Api', stringAt(call, 'prefix'), valueAt(call, 0, 'app')),
  },
  'flask_restful.Api.add_resource': { evaluate: addResource },
  'flask_restful.Api.add_namespace': { evaluate: addRouter([1, 'path']) },
  'flask_restful.Api.payload': { source: 'data' },
  'flask_restful.Api.parser': { returns: 'flask_restful.reqparse.RequestParser' },
  '{flask_restful.Api.namespace,flask_restx.Namespace,flask_restplus.Namespace}': {
    evaluate: (call) =>
      newRouter(
        call,
        'flask_restful.Api',
        stringAt(call, 'path', 0),
        call.method === 'namespace' ? receiverOf(call) : undefined,
      ),
  },
  [RESOURCE]: { like: 'flask.views.MethodView' },
  '{flask_restx,flask_restplus}.Resource': { like: RESOURCE },
  '{flask_restful,flask_restx,flask_restplus}.abort': { aborts: true },

  'flask.request': { type: 'flask.Request' },
  'flask.Request.{args,form,values,cookies,view_args}': { source: 'form' },
  'flask.Request.{headers,environ}': HEADERS,
  'flask.Request.json': { source: 'data' },
  'flask.Request.get_json': { returnsSource: 'data' },
  'flask.Request.{data,stream,query_string,user_agent,authorization}': { source: 'text' },
  'flask.Request.get_data': { returnsSource: 'text' },
  'flask.Request.{url,full_path}': OWN_ADDRESS,
  'flask.Request.path': OWN_PATH,
  'flask.Request.referrer': REFERRER,
  ...session('flask.session'),
  'flask.Request.files': { source: 'form' },
  'flask.Request.files.[]': { type: 'werkzeug.datastructures.FileStorage' },
  'flask.Request.files.get': { returns: 'werkzeug.datastructures.FileStorage', passes: ['receiver'] },
  'flask.Request.files.{getlist,values}': { evaluate: values },
  'werkzeug.datastructures.FileStorage.save': { sinks: [pathSink(0, 'dst'), savesUpload([0, 'dst'])] },

  [RESULT]: { sinks: BODY },
  '{flask.make_response,flask.Response,werkzeug.wrappers.Response}': { returns: 'flask.Response', sinks: BODY },
  'flask.Response.headers.{[]=,set,add}': setHeader('flask'),
  'flask.Response.set_cookie': SET_COOKIE,
  'flask.Response.{set_data,data=}': { sinks: [{ ...XSS, at: htmlBody('html') }] },
  '{flask,markupsafe}.Markup': {
    sinks: [{ ...XSS, at: [0], when: staysMarkup, showsStored: true }],
    returns: 'markupsafe.Markup',
    passes: [0],
  },
  'markupsafe.Markup.{format,%,+,join}': { clears: HTML_ESCAPED },
  '{flask,werkzeug.utils}.redirect': { returns: 'flask.Response', sinks: [{ ...REDIRECT, at: [0, 'location'] }] },
  'flask.Response.location=': { sinks: [{ ...REDIRECT, at: [0] }] },
  'flask.{render_template,flash}': { passes: [] },
  'flask.url_for': OWN_ROUTE,
  'flask.jsonify': { returns: 'flask.Response', sinks: responseLeaks(jsonMember) },
  'flask.json.jsonify': { like: 'flask.jsonify' },
  'flask.send_file': {
    sinks: [
      {
        weakness: 'path-traversal',
        at: (call) =>
          call.args[0]?.value.kind === 'thing' && call.args[0].value.api?.name.startsWith('io.')
            ? undefined
            : call.args[0],
      },
    ],
  },
  'flask.send_from_directory': { sinks: [pathSink(0, 'directory')] },
  '{flask,werkzeug.exceptions}.abort': { aborts: true },
};
