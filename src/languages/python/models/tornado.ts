import { HTML_ESCAPED, URL_ENCODED } from '../../../analysis/hazards.ts';
import type { EntryRule, LibraryCall, Models } from '../../../analysis/library/model.ts';
import { valueAt } from '../../../analysis/library/operands.ts';
import { htmlBody } from '../../../analysis/library/responses.ts';
import { optionOn, responseLeaks } from '../../../analysis/library/settings/index.ts';
import { itemsOf, listOf } from '../../../analysis/solver/containers.ts';
import { alternatives } from '../../../analysis/solver/join.ts';
import { hasRole, stringIn } from '../../../analysis/solver/values.ts';
import { isForProduction } from './configuration.ts';
import { asPathPattern, isMethodOf, registerView } from './routes.ts';
import { HEADERS, OWN_ADDRESS, SET_COOKIE, setHeader } from './web.ts';

const HANDLER = 'tornado.web.RequestHandler';
const REQUEST = 'tornado.httputil.HTTPServerRequest';
const convention = { framework: 'tornado' };

/** Registers a list of `(pattern, handler class)`. */
function addHandlers(call: LibraryCall): undefined {
  const { run } = call;
  const given = valueAt(call, 'handlers', call.method === 'add_handlers' ? 1 : 0);
  const lists = given ? alternatives(given, run.state.known).filter((each) => hasRole(each, 'list')) : [];
  for (const rule of lists.flatMap(itemsOf)) {
    const [pattern, type] = hasRole(rule, 'list') ? itemsOf(rule) : [];
    const text = stringIn(pattern);
    if (text !== undefined) registerView(run, type, { patterns: [asPathPattern(text)] });
  }
  return undefined;
}

/** A handler that no application was seen to list, or a WebSocket's. */
export const tornadoHandler: EntryRule = (view) =>
  isMethodOf(view, HANDLER) || isMethodOf(view, HANDLER, ['on_message'])
    ? { parameters: view.node.parameters.map(() => ({ source: 'text' })) }
    : undefined;

export const tornado: Models = {
  'tornado.web.Application': {
    evaluate: addHandlers,
    sinks: [{ ...optionOn('debug-mode', 'debug'), when: isForProduction }],
  },
  'tornado.web.Application.{__init__,add_handlers}': { evaluate: addHandlers },
  'tornado.web.{url,URLSpec}': { evaluate: (call) => listOf(call.args.map(({ value }) => value)) },
  'tornado.websocket.WebSocketHandler': { like: HANDLER },

  [`${HANDLER}.{get_argument,get_query_argument,get_body_argument,get_cookie}`]: { returnsSource: 'text' },
  [`${HANDLER}.{get_arguments,get_query_arguments,get_body_arguments}`]: { returnsSource: 'text' },
  [`${HANDLER}.{path_args,path_kwargs,cookies}`]: { source: 'form' },
  [`${HANDLER}.request`]: { type: REQUEST },
  [`${REQUEST}.{arguments,query_arguments,body_arguments,cookies,files}`]: { source: 'form' },
  [`${REQUEST}.headers`]: HEADERS,
  [`${REQUEST}.{body,query}`]: { source: 'text' },
  [`${REQUEST}.uri`]: OWN_ADDRESS,

  [`${HANDLER}.{write,finish}`]: { sinks: [{ weakness: 'xss', at: htmlBody('html'), convention }, ...responseLeaks()] },
  [`${HANDLER}.redirect`]: { sinks: [{ weakness: 'open-redirect', at: [0, 'url'], convention }] },
  [`${HANDLER}.{set_header,add_header}`]: setHeader('tornado'),
  [`${HANDLER}.{set_cookie,set_secure_cookie,set_signed_cookie}`]: SET_COOKIE,
  [`${HANDLER}.{render,render_string,reverse_url,static_url}`]: { passes: [] },
  'tornado.escape.xhtml_escape': { clears: HTML_ESCAPED },
  'tornado.escape.url_escape': { clears: URL_ENCODED },
  'tornado.escape.json_decode': { like: 'json.loads' },
};
