import type { LibraryCall, Models } from '../../../analysis/library/model.ts';
import { objectOf, receiverOf, stringAt, valueAt } from '../../../analysis/library/operands.ts';
import { headerSet } from '../../../analysis/library/responses.ts';
import { CORS_HEADER } from '../../../analysis/library/settings/index.ts';
import { sqlSinkByText } from '../../../analysis/library/sql.ts';
import { callBack } from '../../../analysis/solver/calls.ts';
import { registerHandler } from '../../../analysis/solver/handlers.ts';
import { mount } from '../../../analysis/solver/routes.ts';
import { UNKNOWN, type Value } from '../../../analysis/solver/values.ts';
import { callableAt } from '../runtime/callables.ts';
import { HEADER, INPUT, wholeInput } from './framework-requests.ts';
import { firstArgument, pageSinks } from './output.ts';
import { REDIRECT } from './symfony.ts';

// PSR-7 messages with Slim's routes, and the requests of CakePHP, Joomla and Drupal.

const REQUEST = 'Psr.Http.Message.ServerRequestInterface';
const RESPONSE = 'Psr.Http.Message.ResponseInterface';

function slimRoute(call: LibraryCall): Value {
  const routes = [{ router: receiverOf(call), method: call.method, pattern: stringAt(call, 0) ?? '' }];
  const parameters = [{ type: REQUEST }, { type: RESPONSE }, { source: 'form' as const }];
  registerHandler(call.run, callableAt(call, 1), { parameters, routes });
  return UNKNOWN;
}

function slimGroup(call: LibraryCall): Value {
  const group = objectOf(call, 'Slim.App');
  mount(call.run.routes, group, { parent: receiverOf(call), prefix: stringAt(call, 0) ?? '' });
  return callBack(call.run, valueAt(call, 1) ?? UNKNOWN, [group], call.at);
}

export const smallFrameworks: Models = {
  [`${REQUEST}.{getQueryParams,getParsedBody,getCookieParams,getBody}`]: { evaluate: (call) => wholeInput(call) },
  [`${REQUEST}.{getParam,getQueryParam,getParsedBodyParam}`]: INPUT,
  [`${REQUEST}.{getHeader,getHeaderLine}`]: HEADER,
  [`${RESPONSE}.getBody`]: { returns: `${RESPONSE}.body` },
  [`${RESPONSE}.{write,body.write}`]: { sinks: pageSinks(firstArgument) },
  [`${RESPONSE}.withHeader`]: { returns: 'receiver', sinks: [CORS_HEADER, { ...REDIRECT, at: headerSet('location') }] },
  [`${RESPONSE}.withRedirect`]: { returns: 'receiver', sinks: [REDIRECT] },
  [`${RESPONSE}.withStatus`]: { returns: 'receiver' },
  'Slim.{Psr7,Http}.Request': { like: REQUEST },
  'Slim.{Psr7,Http}.Response': { like: RESPONSE },
  'Slim.{App,Factory.AppFactory.create}': { returns: 'Slim.App' },
  'Slim.App.{get,post,put,patch,delete,any}': { evaluate: slimRoute },
  'Slim.App.group': { evaluate: slimGroup },

  'Cake.Controller.Controller.$request.{getQuery,getData,getCookie}': INPUT,
  'JRequest.{getVar,getString}': INPUT,
  '*.setQuery': { sinks: [sqlSinkByText()] },
  'Drupal.request': { returns: 'Symfony.Component.HttpFoundation.Request' },
};
