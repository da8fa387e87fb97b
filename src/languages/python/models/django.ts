import { HTML, HTML_ESCAPED, REDIRECT, UNTRUSTED } from '../../../analysis/hazards.ts';
import type * as Ir from '../../../analysis/ir.ts';
import type { EntryRule, LibraryCall, Models, ParameterModel, SinkModel } from '../../../analysis/library/model.ts';
import { objectOf, receiverOf, remembered, stringAt, valueAt } from '../../../analysis/library/operands.ts';
import { htmlBody, unpacked } from '../../../analysis/library/responses.ts';
import { sqlSink } from '../../../analysis/library/sql.ts';
import { entriesOf } from '../../../analysis/solver/containers.ts';
import { registerHandler } from '../../../analysis/solver/handlers.ts';
import { currentFile, loadFile } from '../../../analysis/solver/modules.ts';
import { asksForLogin, mount } from '../../../analysis/solver/routes.ts';
import { hasRole, SCALAR, stringIn, type Value } from '../../../analysis/solver/values.ts';
import { driver } from './databases.ts';
import { patternParameters } from './flask.ts';

const REQUEST: ParameterModel = { type: 'django.http.HttpRequest' };
const HTTP_METHOD = /^(?:get|post|put|patch|delete)$/;

/** Rewrites a regular expression's named groups in the notation of `path()`. */
function asPathPattern(pattern: string): string {
  const group = /\(\?P<(\w+)>([^()]*)\)/g;
  const converter = (body: string) => (/^(?:\\[dw]|\[[-\w\\]+\])[+*]?(?:\{[\d,]+\})?$/.test(body) ? 'slug:' : '');
  return pattern
    .replace(/^\^|\$$/g, '')
    .replace(group, (_, name: string, body: string) => `<${converter(body)}${name}>`);
}

function hasLoginDecorator({ annotations = [] }: Ir.Closure): boolean {
  return annotations.some((annotation) => {
    const reference = annotation.op === 'call' ? annotation.callee : annotation;
    return reference.op === 'name' && asksForLogin(reference.name);
  });
}

function urlPattern(call: LibraryCall): Value {
  const { run } = call;
  const pattern = asPathPattern(stringAt(call, 0, 'route') ?? '');
  const view = valueAt(call, 1, 'view');
  const router = currentFile(run);
  const included = remembered(view, 'urls');
  if (included) mount(run.routes, included, { parent: router, prefix: pattern });
  const type = remembered(view, 'class');
  const views =
    type?.kind === 'thing' ? entriesOf(type).filter(([name]) => HTTP_METHOD.test(name)) : [['ANY', view] as const];
  for (const [method, target] of views) {
    const node = target?.kind === 'thing' ? target.code?.node : undefined;
    if (!target || node?.op !== 'closure') continue;
    const parameters = [REQUEST, ...patternParameters(node, [pattern]).slice(1)];
    registerHandler(run, target, {
      parameters,
      routes: [{ router, method, pattern, behindLogin: hasLoginDecorator(node) }],
    });
  }
  return SCALAR;
}

function include(call: LibraryCall): Value {
  const { run } = call;
  const given = valueAt(call, 0);
  const name = stringIn(given);
  const path = name === undefined ? undefined : run.linker.module(name, run.scope.path).path;
  const urls = path === undefined ? given : loadFile(run, path)?.value;
  return objectOf(call, 'django.urls.include', { urls: hasRole(urls, 'module') ? urls : undefined });
}

/** A view that no URL pattern was seen to name. */
export const djangoView: EntryRule = ({ run, node }) => {
  const isView = node.parameters[0]?.name === 'request' && run.libraries.has('django');
  return isView ? { parameters: [REQUEST], guessed: true } : undefined;
};

const convention = { framework: 'django' };
const BODY: SinkModel = {
  weakness: 'xss',
  at: htmlBody('html', (call) => valueAt(call, 'content_type', 1)),
  convention,
};
const QUERY_SET = 'django.db.models.QuerySet';
const PARAMETERS = { placeholder: '%s', binding: 'list', keyword: 'params', inlines: true } as const;

export const django: Models = {
  '{django.urls.path,django.urls.re_path,django.conf.urls.url}': { evaluate: urlPattern },
  '{django.urls,django.conf.urls}.include': { evaluate: include },
  'django.views.View.request': { type: REQUEST.type },
  'django.views.View.kwargs': { source: 'form' },
  'django.views.View.as_view': { evaluate: (call) => objectOf(call, 'django.views.View', { class: receiverOf(call) }) },
  'django.views.generic.{View,TemplateView,ListView,DetailView,FormView,CreateView,UpdateView,DeleteView}': {
    like: 'django.views.View',
  },
  '{rest_framework.views.APIView,rest_framework.generics.GenericAPIView}': { like: 'django.views.View' },

  'django.http.HttpRequest.{GET,POST,COOKIES,FILES,META,headers,query_params}': { source: 'form' },
  'django.http.HttpRequest.body': { source: 'text' },
  'django.http.HttpRequest.data': { source: 'data' },
  'django.http.HttpRequest.read': { returnsSource: 'text' },

  'django.http.{HttpResponse,HttpResponseBadRequest,HttpResponseNotFound,HttpResponseForbidden,HttpResponseServerError}':
    {
      returns: 'django.http.HttpResponse',
      sinks: [BODY],
    },
  'django.shortcuts.HttpResponse': { like: 'django.http.HttpResponse' },
  'django.utils.safestring.{mark_safe,SafeString}': { sinks: [{ weakness: 'xss', at: [0], convention }] },
  'django.utils.html.mark_safe': { like: 'django.utils.safestring.mark_safe' },
  'django.utils.html.format_html': { sinks: [{ weakness: 'xss', at: [0], convention }] },
  '{django.shortcuts.redirect,django.shortcuts.HttpResponseRedirect,django.http.HttpResponseRedirect,django.http.HttpResponsePermanentRedirect}':
    { sinks: [{ weakness: 'open-redirect', at: [0, 'to', 'redirect_to'], convention }] },
  '{django.http.JsonResponse,django.shortcuts.render,django.template.loader.render_to_string,django.urls.reverse}': {
    passes: [],
  },
  'django.utils.html.{escape,conditional_escape}': { clears: HTML_ESCAPED },
  'django.utils.html.escapejs': { clears: HTML },
  'django.utils.text.slugify': { clears: UNTRUSTED },
  'django.utils.http.{url_has_allowed_host_and_scheme,is_safe_url}': { checks: REDIRECT },

  ...driver('django.db', PARAMETERS),
  'django.db.connection': { type: 'django.db.Connection' },
  'django.db.connections.[]': { type: 'django.db.Connection' },
  '{django.db.models.Model,django.contrib.auth.models.User}.objects': { type: QUERY_SET },
  'django.contrib.auth.models.{AbstractUser,AbstractBaseUser}': { like: 'django.db.models.Model' },
  [`${QUERY_SET}.{all,filter,exclude,order_by,using,values,values_list,annotate,select_related,distinct}`]: {
    returns: QUERY_SET,
  },
  [`${QUERY_SET}.raw`]: { sinks: [sqlSink(PARAMETERS, [0, 'raw_query'])] },
  [`${QUERY_SET}.extra`]: {
    returns: QUERY_SET,
    sinks: [sqlSink({ ...PARAMETERS, binding: 'option' }, (call) => onlyItem(call, 'where')), sqlSink({}, ['select'])],
  },
  'django.db.models.{RawSQL,expressions.RawSQL}': { sinks: [sqlSink(PARAMETERS, [0, 'sql'])] },
};

function onlyItem(call: LibraryCall, name: string) {
  const operand = call.args.find((each) => each.name === name);
  const items = operand ? unpacked(operand) : [];
  return items.length === 1 ? items[0] : operand;
}
