import type { EntryRule, Handler, LibraryCall, Models } from '../../../analysis/library/model.ts';
import { constantOption, objectOf, optionOf, receiverOf, stringAt } from '../../../analysis/library/operands.ts';
import { pathSink } from '../../../analysis/library/paths.ts';
import { CONTENT_TYPE, htmlBody } from '../../../analysis/library/responses.ts';
import { declareRoute } from '../../../analysis/library/routing.ts';
import { cellIn, mapOf } from '../../../analysis/solver/containers.ts';
import { mount } from '../../../analysis/solver/routes.ts';
import { asserted } from './builtins.ts';
import { HTTP_METHODS } from './express.ts';
import { after, used } from './middleware.ts';
import { REQUEST, RESPONSE } from './node.ts';
import { COOKIE, LEAKS, redirects } from './responses.ts';
import { UPLOAD } from './uploads.ts';

const CONTEXT = 'koa.Context';
const ROUTER = '@koa/router';
const HANDLER: Handler = { parameters: [{ type: CONTEXT }] };

/** A `(ctx)` function that no route was seen to name. */
export const koaHandler: EntryRule = ({ run, node }) => {
  const library = node.parameters[0]?.name === 'ctx' && ['egg', 'koa'].find((name) => run.libraries.has(name));
  return library ? { parameters: [{ type: `${library}.Context` }], guessed: true } : undefined;
};

function newRouter(call: LibraryCall) {
  const router = objectOf(call, ROUTER);
  const prefix = constantOption(call, 'prefix');
  if (typeof prefix === 'string') mount(call.run.routes, router, { parent: undefined, prefix });
  return router;
}

function newApplication(call: LibraryCall) {
  const application = objectOf(call, 'koa');
  cellIn(application, 'context').value = mapOf([]);
  return application;
}

export const koa: Models = {
  koa: { returns: 'koa', evaluate: newApplication },
  [`{koa,${ROUTER}}.use`]: { evaluate: (call) => used(call, () => after(call, HANDLER)) },
  [ROUTER]: { evaluate: newRouter },
  [`{koa-router,${ROUTER}.Router}`]: { like: ROUTER },
  [`${ROUTER}.${HTTP_METHODS}`]: { evaluate: (call) => declareRoute(call, after(call, HANDLER)) },
  [`${ROUTER}.{routes,middleware}`]: { returns: 'receiver' },
  [`${ROUTER}.prefix`]: {
    evaluate(call) {
      mount(call.run.routes, receiverOf(call), { parent: undefined, prefix: stringAt(call, 0) ?? '' });
      return receiverOf(call);
    },
  },

  [`{koa.ParameterizedContext,${ROUTER}.RouterContext}`]: { like: CONTEXT },
  [`${CONTEXT}.req`]: { type: REQUEST },
  [`${CONTEXT}.res`]: { type: RESPONSE },
  [`${CONTEXT}{,.request}.{query,params,headers,header}`]: { source: 'form' },
  [`${CONTEXT}{,.request}.{path,url,originalUrl,querystring}`]: { source: 'text' },
  [`${CONTEXT}{,.request,.cookies}.get`]: { returnsSource: 'text' },
  [`${CONTEXT}.request.body`]: { source: 'data' },
  [`${CONTEXT}{,.request}.{file,files}`]: { type: UPLOAD },
  // Koa sets both flags by default, where it can.
  [`${CONTEXT}.cookies.set`]: {
    sinks: COOKIE.map((sink) => ({
      ...sink,
      when: (call) => optionOf(call, sink.weakness === 'insecure-cookie' ? 'secure' : 'httpOnly') !== undefined,
    })),
  },
  'koa-send': { sinks: [{ ...pathSink(1), safe: (call) => optionOf(call, 'root') !== undefined }] },
  [`${CONTEXT}{,.response}.type=`]: { remembers: CONTENT_TYPE },
  [`${CONTEXT}{,.response}.set`]: { like: `${RESPONSE}.setHeader` },
  [`${CONTEXT}{,.response}.body=`]: { sinks: [{ weakness: 'xss', at: htmlBody('sniffed') }, ...LEAKS] },
  [`${CONTEXT}{,.response}.redirect`]: { sinks: [redirects()] },
  [`${CONTEXT}.assert`]: { evaluate: asserted },
  [`${CONTEXT}.throw`]: { aborts: true },
};
