import { HAZARD } from '../../../analysis/hazards.ts';
import type { Parameter } from '../../../analysis/ir.ts';
import type { EntryRule, LibraryCall, Models, ParameterModel, SinkModel } from '../../../analysis/library/model.ts';
import { remembered } from '../../../analysis/library/operands.ts';
import { pathSink } from '../../../analysis/library/paths.ts';
import { CONTENT_TYPE, htmlBody } from '../../../analysis/library/responses.ts';
import { optionOn, responseLeaks } from '../../../analysis/library/settings/index.ts';
import { isMethodOf } from './routes.ts';
import { DATA_RESPONSE, OWN_ADDRESS, SET_COOKIE, setHeader } from './web.ts';

// The standard library's servers, and the frameworks that are thin layers over WSGI or ASGI.

const HANDLER = 'http.server.BaseHTTPRequestHandler';
const TWISTED = 'twisted.web.resource.Resource';
const METHODS = ['do_GET', 'do_POST', 'do_PUT', 'do_PATCH', 'do_DELETE'];

/** The headers are sent through the handler, and the body through its `wfile`. */
function sentType({ receiver }: LibraryCall) {
  return remembered(receiver?.value.kind === 'thing' ? receiver.value.owner : undefined, CONTENT_TYPE);
}

/** What is not declared as text may be a dependency. */
function litestarParameter({ name, type }: Parameter): ParameterModel | undefined {
  if (name === 'data') return { source: 'data', converted: true };
  return type?.op === 'name' && type.name === 'str' ? { source: 'text' } : undefined;
}

export const serverHandler: EntryRule = (view) => {
  const { run, node, annotations } = view;
  const [first, second] = node.parameters.map(({ name }) => name);
  if (isMethodOf(view, HANDLER, METHODS))
    return { parameters: [], routes: [{ method: node.name.slice(3), pattern: '/*' }] };
  if (first === 'environ' && second === 'start_response') return { parameters: [{ type: 'wsgiref.environ' }] };
  if (first === 'event' && second === 'context' && node.name.endsWith('handler'))
    return { parameters: [{ type: 'aws_lambda.Event' }] };
  if (/^on_(?:get|post|put|patch|delete)/.test(node.name) && run.libraries.has('falcon')) {
    const fromPath = node.parameters.slice(2).map(() => ({ source: 'text' as const }));
    return { parameters: [{ type: 'falcon.Request' }, { type: 'falcon.Response' }, ...fromPath] };
  }
  if (isMethodOf(view, TWISTED, ['render', 'render_GET', 'render_POST']))
    return { parameters: [{ type: 'twisted.web.server.Request' }], returns: 'twisted.web.page' };
  if (annotations.some(({ api }) => api?.startsWith('litestar.')))
    return { parameters: node.parameters.map(litestarParameter) };
  if (annotations.some(({ api }) => api === 'pyramid.view.view_config'))
    return {
      parameters: node.parameters.map(({ name }) => (name === 'request' ? { type: 'webob.Request' } : undefined)),
    };
  if (!annotations.some(({ api }) => api === 'cherrypy.expose')) return undefined;
  const parameters = node.parameters.map(({ rest }) => ({ source: rest ? ('form' as const) : ('text' as const) }));
  return { parameters, returns: annotations.some(({ name }) => name === 'json_out') ? undefined : 'cherrypy.page' };
};

const redirect = (framework: string): SinkModel => ({
  weakness: 'open-redirect',
  at: [0, 'url', 'location', 'to'],
  convention: { framework },
});
const page = (framework: string): SinkModel[] => [
  { weakness: 'xss', at: htmlBody('html'), convention: { framework } },
  ...responseLeaks(),
];

export const servers: Models = {
  '{http.server,BaseHTTPServer,SimpleHTTPServer}.SimpleHTTPRequestHandler': { like: HANDLER },
  'BaseHTTPServer.BaseHTTPRequestHandler': { like: HANDLER },
  [`${HANDLER}.{path,requestline}`]: { source: 'text' },
  [`${HANDLER}.headers`]: { source: 'form' },
  [`${HANDLER}.rfile.{read,readline}`]: { returnsSource: 'text' },
  [`${HANDLER}.wfile.write`]: {
    sinks: [
      { weakness: 'xss', at: htmlBody('sniffed', sentType), convention: { framework: 'http.server' } },
      ...responseLeaks(),
    ],
  },
  // Unlike the frameworks, it writes a line break in a header as it is.
  [`${HANDLER}.send_header`]: {
    ...setHeader('http.server'),
    sinks: [...(setHeader('http.server').sinks ?? []), { weakness: 'header-injection', at: [1, 'value'] }],
  },
  [`${HANDLER}.translate_path`]: { clears: HAZARD.pathDots | HAZARD.pathRoot },
  'cgi.FieldStorage': { returnsSource: 'form' },
  'wsgiref.environ.{QUERY_STRING,PATH_INFO,HTTP_COOKIE,HTTP_REFERER,HTTP_USER_AGENT}': { source: 'text' },
  'aws_lambda.Event.{queryStringParameters,pathParameters,headers}': { source: 'form' },
  'aws_lambda.Event.body': { source: 'text' },

  'bottle.{route,get,post,put,patch,delete}': {},
  'bottle.Bottle.{route,get,post,put,patch,delete}': {},
  'bottle.request.{query,forms,params,GET,POST,cookies,headers,files}': { source: 'form' },
  'bottle.request.json': { source: 'data' },
  'bottle.request.{body,query_string}': { source: 'text' },
  'bottle.request.{get_cookie,get_header}': { returnsSource: 'text' },
  'bottle.page': { sinks: page('bottle') },
  'bottle.redirect': { sinks: [redirect('bottle')], aborts: true },
  'bottle.abort': { aborts: true },
  'bottle.template': { sinks: [{ weakness: 'template-injection', at: [0] }] },
  'bottle.static_file': { sinks: [pathSink('root', 1)] },
  'bottle.response.set_cookie': SET_COOKIE,
  '{bottle,bottle.Bottle,sanic.Sanic}.run': { sinks: [optionOn('debug-mode', 'debug')] },

  'sanic.{Sanic,Blueprint}.{route,get,post,put,patch,delete}': {},
  'sanic.Request.{args,form,files,cookies,headers}': { source: 'form' },
  'sanic.Request.json': { source: 'data' },
  'sanic.Request.body': { source: 'text' },
  '{sanic,sanic.response}.html': { sinks: page('sanic') },
  '{sanic,sanic.response}.{json,text}': DATA_RESPONSE,
  '{sanic,sanic.response}.redirect': { sinks: [redirect('sanic')] },
  '{sanic,sanic.response}.file': { sinks: [pathSink(0, 'location')] },

  'falcon.Request.{params,headers,cookies}': { source: 'form' },
  'falcon.Request.media': { source: 'data' },
  'falcon.Request.get_media': { returnsSource: 'data' },
  'falcon.Request.{stream,bounded_stream,query_string}': { source: 'text' },
  'falcon.Request.{get_param,get_param_as_list,get_header}': { returnsSource: 'text' },
  'falcon.Response.{text,body,media}=': DATA_RESPONSE,
  'falcon.Response.set_header': setHeader('falcon'),
  'falcon.{HTTPFound,HTTPSeeOther,HTTPMovedPermanently,HTTPTemporaryRedirect}': { sinks: [redirect('falcon')] },

  'pyramid.view.view_config': {},
  'webob.Request.{GET,POST,params,matchdict,cookies,headers}': { source: 'form' },
  'webob.Request.{json,json_body}': { source: 'data' },
  'webob.Request.{body,text}': { source: 'text' },
  'webob.Request.{url,path_qs}': OWN_ADDRESS,
  'pyramid.response.Response': { sinks: page('pyramid') },
  'pyramid.httpexceptions.{HTTPFound,HTTPSeeOther,HTTPMovedPermanently}': { sinks: [redirect('pyramid')] },

  [`{${TWISTED},litestar.{get,post,put,patch,delete}}`]: {},
  'twisted.web.server.Request.args': { source: 'form' },
  'twisted.web.server.Request.content': { source: 'text' },
  'twisted.web.server.Request.{getHeader,getCookie}': { returnsSource: 'text' },
  'twisted.web.server.Request.redirect': { sinks: [redirect('twisted')] },
  'twisted.web.page': { sinks: responseLeaks() },

  'web.{input,cookies}': { returnsSource: 'form' },
  'web.data': { returnsSource: 'text' },
  'web.{seeother,redirect,found}': { sinks: [redirect('web.py')] },
  'streamlit{,.sidebar}.{text_input,text_area,chat_input,file_uploader}': { returnsSource: 'text' },
  'streamlit.query_params': { source: 'form' },

  'cherrypy.expose': {},
  'cherrypy.lib.static.{serve_file,serve_download}': { sinks: [pathSink(0, 'path')] },
  'cherrypy.page': { sinks: page('cherrypy') },
  'cherrypy.request.{params,headers,cookie}': { source: 'form' },
  'cherrypy.request.json': { source: 'data' },
  'cherrypy.HTTPRedirect': { sinks: [redirect('cherrypy')] },
};
