import type * as Ir from '../../../analysis/ir.ts';
import type {
  EntryRule,
  LibraryCall,
  Models,
  Operand,
  ParameterModel,
  RouteModel,
  SinkModel,
} from '../../../analysis/library/model.ts';
import { objectOf, optionOf, receiverOf, stringAt, valueAt } from '../../../analysis/library/operands.ts';
import { pathSink } from '../../../analysis/library/paths.ts';
import { CONTENT_TYPE, headerIn, headerSet, htmlBody, unpacked } from '../../../analysis/library/responses.ts';
import { itemsOf } from '../../../analysis/solver/containers.ts';
import { registerHandler } from '../../../analysis/solver/handlers.ts';
import { asksForLogin, mount } from '../../../analysis/solver/routes.ts';
import { hasRole, SCALAR, stringIn, type Value } from '../../../analysis/solver/values.ts';

const RESULT = 'flask.view-result';

/** The parameters of a view, from `<converter:name>` in its patterns. */
export function patternParameters(node: Ir.Closure, patterns: readonly string[]): (ParameterModel | undefined)[] {
  return node.parameters.map(({ name }) => {
    const found = patterns.flatMap((pattern) => [...pattern.matchAll(/<(?:([^:<>]+):)?(\w+)>/g)]);
    const converters = found.filter((match) => match[2] === name).map((match) => match[1] ?? 'string');
    if (converters.length === 0) return undefined;
    return converters.every((converter) => /^(?:int|float|uuid|slug|any)\b/.test(converter))
      ? { value: SCALAR }
      : { source: 'text' };
  });
}

export function methodsIn(value: Value | undefined): string[] {
  return hasRole(value, 'list') ? itemsOf(value).flatMap((method) => stringIn(method) ?? []) : ['GET'];
}

export const flaskView: EntryRule = (view) => {
  const { run, node, annotations } = view;
  const behindLogin = annotations.some(({ name }) => asksForLogin(name));
  const routes = annotations.flatMap(({ api, name, receiver, args }): RouteModel[] => {
    const pattern = stringIn(args[0]?.value);
    // `route` on an application that could not be traced is still a route.
    const isRoute = api ? api.startsWith('flask.Flask.') : name === 'route';
    if (!isRoute || pattern === undefined || !/^(?:route|get|post|put|patch|delete)$/.test(name)) return [];
    const methods = name === 'route' ? methodsIn(optionOf({ run, args }, 'methods')) : [name];
    return methods.map((method) => ({ router: receiver, method, pattern, behindLogin }));
  });
  if (routes.length > 0) {
    const isFlask = run.libraries.has('flask');
    const parameters = patternParameters(
      node,
      routes.map(({ pattern }) => pattern),
    );
    return { parameters, routes, returns: isFlask ? RESULT : undefined };
  }
  if (annotations.some(({ api }) => api === 'flask.Flask.errorhandler'))
    return { parameters: [{ source: 'error' }], returns: RESULT };
  const isMethodView =
    /^(?:get|post|put|patch|delete)$/.test(node.name) && view.owner()?.libraryBases.includes('flask.views.MethodView');
  return isMethodView ? { parameters: node.parameters.map(() => ({ source: 'text' })), returns: RESULT } : undefined;
};

function addUrlRule(call: LibraryCall): Value {
  const view = valueAt(call, 'view_func', 2);
  const pattern = stringAt(call, 0, 'rule') ?? '';
  const node = view?.kind === 'thing' ? view.code?.node : undefined;
  if (view && node?.op === 'closure') {
    const routes = methodsIn(valueAt(call, 'methods')).map((method) => ({ router: receiverOf(call), method, pattern }));
    registerHandler(call.run, view, { parameters: patternParameters(node, [pattern]), routes, returns: RESULT });
  }
  return SCALAR;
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

const XSS: SinkModel = { weakness: 'xss', at: viewBody, convention: { framework: 'flask' } };
const REDIRECT = { weakness: 'open-redirect', convention: { framework: 'flask' } } as const;

export const flask: Models = {
  'flask.Flask.{route,get,post,put,patch,delete,errorhandler}': {},
  'flask.Flask.add_url_rule': { evaluate: addUrlRule },
  'flask.Flask.register_blueprint': {
    evaluate(call) {
      const blueprint = valueAt(call, 0);
      const prefix = stringAt(call, 'url_prefix');
      // A prefix given here replaces the blueprint's own.
      if (blueprint && prefix !== undefined) call.run.routes.mounts.delete(blueprint);
      if (blueprint) mount(call.run.routes, blueprint, { parent: receiverOf(call), prefix: prefix ?? '' });
      return SCALAR;
    },
  },
  'flask.Blueprint': {
    like: 'flask.Flask',
    evaluate(call) {
      const blueprint = objectOf(call, 'flask.Blueprint');
      mount(call.run.routes, blueprint, { parent: undefined, prefix: stringAt(call, 'url_prefix') ?? '' });
      return blueprint;
    },
  },
  'flask.current_app': { type: 'flask.Flask' },
  'flask.views.MethodView.as_view': {},
  'flask.g.get': {},

  'flask.request': { type: 'flask.Request' },
  'flask.Request.{args,form,values,cookies,headers,view_args}': { source: 'form' },
  'flask.Request.json': { source: 'data' },
  'flask.Request.get_json': { returnsSource: 'data' },
  'flask.Request.{data,stream,query_string,referrer,user_agent,authorization}': { source: 'text' },
  'flask.Request.get_data': { returnsSource: 'text' },
  'flask.Request.files': { source: 'form' },
  'flask.Request.files.[]': { type: 'werkzeug.datastructures.FileStorage' },
  'flask.Request.files.get': { returns: 'werkzeug.datastructures.FileStorage', passes: ['receiver'] },
  'werkzeug.datastructures.FileStorage.save': { sinks: [pathSink(0, 'dst')] },

  [RESULT]: { sinks: [XSS] },
  '{flask.make_response,flask.Response,werkzeug.wrappers.Response}': { returns: 'flask.Response', sinks: [XSS] },
  'flask.Response.headers.[]=': { sinks: [{ ...REDIRECT, at: headerSet('location') }] },
  '{flask,markupsafe}.Markup': { sinks: [{ weakness: 'xss', at: [0], convention: { framework: 'flask' } }] },
  '{flask,werkzeug.utils}.redirect': { returns: 'flask.Response', sinks: [{ ...REDIRECT, at: [0, 'location'] }] },
  'flask.{jsonify,render_template,url_for,flash}': { passes: [] },
  'flask.render_template_string': { sinks: [{ weakness: 'template-injection', at: [0, 'source'] }] },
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
