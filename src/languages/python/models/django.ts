import { HTML, HTML_ESCAPED, PATH, REDIRECT, UNTRUSTED } from '../../../analysis/hazards.ts';
import type {
  EntryRule,
  FunctionView,
  LibraryCall,
  Models,
  Operand,
  ParameterModel,
  SinkModel,
} from '../../../analysis/library/model.ts';
import { values } from '../../../analysis/library/collections.ts';
import { objectOf, receiverOf, remembered, stringAt, valueAt } from '../../../analysis/library/operands.ts';
import { CONTENT_TYPE, htmlBody } from '../../../analysis/library/responses.ts';
import { PASSWORD_HASHER, responseLeaks } from '../../../analysis/library/settings/index.ts';
import { wordsIn } from '../../../analysis/library/settings/surroundings.ts';
import { sqlSink } from '../../../analysis/library/sql.ts';
import { joined } from '../../../analysis/library/strings.ts';
import { genericInstance } from '../../../analysis/solver/classes.ts';
import { itemsOf } from '../../../analysis/solver/containers.ts';
import { ownMember } from '../../../analysis/solver/members.ts';
import { currentFile, loadFile } from '../../../analysis/solver/modules.ts';
import { mount } from '../../../analysis/solver/routes.ts';
import { constantOf, hasRole, stringIn, UNKNOWN, type Value } from '../../../analysis/solver/values.ts';
import { checkCsrfExemption } from './csrf.ts';
import { driver } from './databases.ts';
import { asPathPattern, imports, isMethodOf, registerView } from './routes.ts';
import {
  DATA_RESPONSE,
  HEADERS,
  locationAmongHeaders,
  OWN_ADDRESS_METHOD,
  OWN_PATH,
  OWN_ROUTE,
  SET_COOKIE,
  session,
  setHeader,
} from './web.ts';

export const REQUEST: ParameterModel = { type: 'django.http.HttpRequest' };

/** Gives a router of its own, so that a list of patterns can be included under a prefix. */
function urlPattern(call: LibraryCall): Value {
  const { run } = call;
  const written = stringAt(call, 0, 'route') ?? '';
  const pattern = call.method === 'path' ? written : asPathPattern(written);
  const view = valueAt(call, 1, 'view');
  const router = objectOf(call, 'django.urls.URLPattern');
  mount(run.routes, router, { parent: currentFile(run), prefix: '' });
  const included = remembered(view, 'urls');
  for (const inner of hasRole(included, 'list') ? itemsOf(included) : included ? [included] : []) {
    if (hasRole(included, 'list')) run.routes.mounts.delete(inner);
    mount(run.routes, inner, { parent: router, prefix: pattern });
  }
  const how = { router, patterns: [pattern], leading: [REQUEST] };
  for (const each of registerView(run, remembered(view, 'class') ?? view, how)) checkCsrfExemption(run, each);
  return router;
}

function include(call: LibraryCall): Value {
  const { run } = call;
  const first = valueAt(call, 0);
  const [head, namespace] = hasRole(first, 'list') ? itemsOf(first) : [];
  const given = stringIn(namespace) === undefined ? first : head;
  const name = stringIn(given);
  const path = name === undefined ? undefined : run.linker.module(name, run.scope.path).path;
  const urls = path === undefined ? given : loadFile(run, path)?.value;
  return objectOf(call, 'django.urls.include', {
    urls: urls?.kind === 'thing' && urls.role !== 'imported' && urls !== UNKNOWN ? urls : undefined,
  });
}

function isMiddleware({ node }: FunctionView): boolean {
  const isHook = /^process_(?:request|view|response|exception)$/.test(node.name);
  return (
    node.parameters[0]?.name === 'request' &&
    (isHook || (node.name === '__call__' && /\bget response\b/.test(wordsIn(node))))
  );
}

/** A view that no URL pattern was seen to name. */
export const djangoView: EntryRule = (view) => {
  const { run, node } = view;
  if (!run.libraries.has('django') && !run.libraries.has('rest_framework')) return undefined;
  if (isMethodOf(view, 'channels.generic.websocket.WebsocketConsumer', ['receive', 'receive_json']))
    return { parameters: node.parameters.map(() => ({ source: 'text' })) };
  if (isMethodOf(view, 'django.views.View', ['form_valid'])) return { parameters: [formOf(view)] };
  if (isMethodOf(view, 'django.views.View', ['get_success_url', 'get_redirect_url'])) {
    const parameters = node.parameters.map(({ rest }) => (rest === 'map' ? ({ source: 'form' } as const) : undefined));
    return { parameters, returns: 'django.http.HttpResponseRedirect' };
  }
  if (isMiddleware(view)) return { parameters: [REQUEST] };
  if (!/^(?:request|req)$/.test(node.parameters[0]?.name ?? '')) return undefined;
  if (!/views?\b/.test(view.path) && !imports(view, /^(?:django|rest_framework)\b/)) return undefined;
  checkCsrfExemption(run, run.functions.get(node));
  return { parameters: [REQUEST], guessed: true };
};

/** An object of the view's `form_class`. */
function formOf(view: FunctionView): ParameterModel {
  const owner = view.owner()?.value;
  const type = owner && ownMember(view.run, owner, 'form_class');
  return hasRole(type, 'class') ? { value: genericInstance(view.run, type) } : { type: 'django.forms.Form' };
}

const convention = { framework: 'django' };
const BODY: SinkModel = {
  weakness: 'xss',
  at: htmlBody('html', (call) => valueAt(call, 'content_type', 1)),
  convention,
};
const UPLOAD = 'django.core.files.uploadedfile.UploadedFile';
const QUERY_SET = 'django.db.models.QuerySet';
const PARAMETERS = { placeholder: '%s', binding: 'list', keyword: 'params', inlines: true, escapes: true } as const;

export const django: Models = {
  '{django.urls.path,django.urls.re_path,django.conf.urls.url}': { evaluate: urlPattern },
  '{django.urls,django.conf.urls}.include': { evaluate: include },
  'django.urls.URLPattern': {},
  'django.views.View.request': { type: REQUEST.type },
  'django.views.View.kwargs': { source: 'form' },
  'django.views.View.as_view': { evaluate: (call) => objectOf(call, 'django.views.View', { class: receiverOf(call) }) },
  'django.views.generic{,.base,.edit,.list,.detail}.{View,RedirectView,TemplateView,ListView,DetailView,FormView,CreateView,UpdateView,DeleteView}':
    {
      like: 'django.views.View',
    },
  'channels.generic.websocket.WebsocketConsumer': {},
  'channels.generic.websocket.{AsyncWebsocket,JsonWebsocket,AsyncJsonWebsocket}Consumer': {
    like: 'channels.generic.websocket.WebsocketConsumer',
  },

  'django.http.HttpRequest.{GET,POST,COOKIES,FILES,query_params}': { source: 'form' },
  'django.http.HttpRequest.{META,headers}': HEADERS,
  'django.http.HttpRequest.FILES.[]': { type: UPLOAD },
  'django.http.HttpRequest.FILES.get': { returns: UPLOAD, passes: ['receiver'] },
  'django.http.HttpRequest.FILES.{getlist,values}': { evaluate: values },
  // Django keeps only the last part of the name that the client gave.
  [`${UPLOAD}.name`]: { getter: true, clears: PATH },
  'django.http.HttpRequest.body': { source: 'text' },
  'django.http.HttpRequest.data': { source: 'data' },
  'django.http.HttpRequest.{read,readline}': { returnsSource: 'text' },
  'django.http.HttpRequest.get_full_path': OWN_ADDRESS_METHOD,
  'django.http.HttpRequest.{path,path_info}': OWN_PATH,
  'django.http.HttpRequest.build_absolute_uri': { passes: [] },
  '{django.http.request.HttpRequest,django.core.handlers.wsgi.WSGIRequest}': { like: 'django.http.HttpRequest' },
  ...session('django.http.HttpRequest.session'),

  'django.http.{HttpResponse,HttpResponseBadRequest,HttpResponseNotFound,HttpResponseForbidden,HttpResponseServerError}':
    {
      returns: 'django.http.HttpResponse',
      sinks: [BODY, locationAmongHeaders('django'), ...responseLeaks([0, 'content'])],
      evaluate: (call) =>
        objectOf(call, 'django.http.HttpResponse', { [CONTENT_TYPE]: valueAt(call, 'content_type', 1) }),
    },
  'django.http.HttpResponse.{write,content=}': { sinks: [{ ...BODY, at: htmlBody('html') }] },
  'django.http.response': { like: 'django.http' },
  'django.http.HttpResponse.{set_cookie,set_signed_cookie}': SET_COOKIE,
  'django.http.HttpResponse.{[]=,headers.[]=}': setHeader('django'),
  'django.http.JsonResponse': { ...DATA_RESPONSE, returns: 'django.http.HttpResponse' },
  'django.shortcuts.render': { returns: 'django.http.HttpResponse' },
  'django.shortcuts.HttpResponse': { like: 'django.http.HttpResponse' },
  'django.utils.safestring.{mark_safe,SafeString}': {
    sinks: [{ weakness: 'xss', at: [0], convention, showsStored: true }],
  },
  'django.utils.html.mark_safe': { like: 'django.utils.safestring.mark_safe' },
  'django.utils.html.format_html': { sinks: [{ weakness: 'xss', at: [0], convention }] },
  '{django.shortcuts.redirect,django.shortcuts.HttpResponseRedirect,django.http.HttpResponseRedirect,django.http.HttpResponsePermanentRedirect}':
    {
      returns: 'django.http.HttpResponse',
      sinks: [{ weakness: 'open-redirect', at: [0, 'to', 'redirect_to'], convention }],
    },
  'django.template.loader.render_to_string': { passes: [] },
  '{django.urls.reverse,django.urls.reverse_lazy,django.shortcuts.reverse}': OWN_ROUTE,
  'django.utils.html.{escape,conditional_escape}': { clears: HTML_ESCAPED },
  'django.utils.html.escapejs': { clears: HTML },
  'django.utils.http.urlencode': { like: 'urllib.parse.urlencode' },
  'django.utils.text.get_valid_filename': { clears: UNTRUSTED },
  'django.utils.text.slugify': { clears: UNTRUSTED },
  '{django.utils.http,*}.{url_has_allowed_host_and_scheme,is_safe_url}': { checks: REDIRECT },

  ...driver('django.db', PARAMETERS),
  'django.db.connection': { type: 'django.db.Connection' },
  'django.db.connections.[]': { type: 'django.db.Connection' },
  '{django.db.models.Model,django.contrib.auth.models.User}.objects': { type: QUERY_SET },
  [`{${QUERY_SET}.{create_user,create_superuser},*.set_password}`]: { sinks: PASSWORD_HASHER },
  'django.contrib.auth.models.{AbstractUser,AbstractBaseUser}': { like: 'django.db.models.Model' },
  [`${QUERY_SET}.{all,filter,exclude,order_by,using,values,values_list,annotate,select_related,distinct}`]: {
    returns: QUERY_SET,
  },
  [`${QUERY_SET}.raw`]: { sinks: [sqlSink(PARAMETERS, [0, 'raw_query'])] },
  [`${QUERY_SET}.extra`]: {
    returns: QUERY_SET,
    sinks: [sqlSink({ ...PARAMETERS, binding: 'option' }, conditions), sqlSink({}, ['select'])],
  },
  'django.db.models.{RawSQL,expressions.RawSQL}': { sinks: [sqlSink(PARAMETERS, [0, 'sql'])] },
};

/** The conditions of `extra`, which share one list of parameters, as Django joins them. */
function conditions(call: LibraryCall): Operand | undefined {
  const operand = call.args.find(({ name }) => name === 'where');
  const value =
    operand && hasRole(operand.value, 'list') ? joined(call, operand.value, constantOf(' AND ')) : undefined;
  return operand && value ? { value, at: operand.at } : operand;
}
