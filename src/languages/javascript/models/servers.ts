import type { EntryRule, Handler, LibraryCall, Models } from '../../../analysis/library/model.ts';
import { constantOption, optionOf, receiverOf, stringAt, valueAt } from '../../../analysis/library/operands.ts';
import { declareRoute, flatArguments, useMiddleware } from '../../../analysis/library/routing.ts';
import { registerHandler } from '../../../analysis/solver/handlers.ts';
import { UNKNOWN, type Value } from '../../../analysis/solver/values.ts';
import { HTTP_METHODS } from './express.ts';
import { FETCH_REQUEST, OWN_URL } from './next.ts';
import { LEAKS } from './responses.ts';

// The smaller ways in: Hono, hapi, restify, sockets and serverless functions.

const HONO: Handler = { parameters: [{ type: 'hono.Context' }] };
const TOOLKIT = '@hapi/hapi.ResponseToolkit';
const HAPI: Handler = { parameters: [{ type: '@hapi/hapi.Request' }, { type: TOOLKIT }] };
const SOCKET = 'socket.io.Socket';
const EVENT = 'aws-lambda.APIGatewayProxyEvent';

function hapiRoutes(call: LibraryCall): Value {
  for (const value of flatArguments(call)) {
    const route = { ...call, args: [{ value, at: call.at }] };
    const [method, pattern] = ['method', 'path'].map((name) => String(constantOption(route, name) ?? 'ANY'));
    const args = [{ value: optionOf(route, 'handler') ?? UNKNOWN, at: call.at }];
    declareRoute({ ...call, args }, { ...HAPI, method, pattern });
  }
  return receiverOf(call);
}

function onEvent(call: LibraryCall): Value {
  const event = stringAt(call, 0) ?? '';
  const isConnection = /^connect(?:ion)?$/.test(event);
  if (isConnection || !/^(?:error|close|disconnect\w*|open|listening|p[io]ng)$/.test(event)) {
    registerHandler(call.run, valueAt(call, 1) ?? UNKNOWN, {
      parameters: [isConnection ? { type: SOCKET } : { source: 'data' }],
    });
  }
  return receiverOf(call);
}

/** Passport calls a strategy with the submitted name and password, after the request if it is asked to. */
function localStrategy(call: LibraryCall): Value {
  const request = constantOption(call, 'passReqToCallback') === true ? [{ type: 'express.Request' }] : [];
  registerHandler(call.run, valueAt(call, -1) ?? UNKNOWN, {
    parameters: [...request, { source: 'text' }, { source: 'text' }],
  });
  return UNKNOWN;
}

/** A serverless function, going by its name and its parameter. */
export const functionHandler: EntryRule = ({ node }) =>
  node.parameters[0]?.name === 'event' && node.name === 'handler'
    ? { parameters: [{ type: EVENT }], guessed: true }
    : undefined;

export const servers: Models = {
  [`hono.Hono.${HTTP_METHODS}`]: { evaluate: (call) => declareRoute(call, HONO) },
  'hono.Hono.{use,route}': { evaluate: (call) => useMiddleware(call, () => HONO) },
  'hono.Context.req.{query,param,header,text,parseBody}': { returnsSource: 'text' },
  'hono.Context.req.json': { returnsSource: 'data' },
  'hono.Context.req.raw': { type: FETCH_REQUEST },
  'hono.Context.req.url': { type: OWN_URL },
  'hono.Context.html': { sinks: [{ weakness: 'xss', at: [0] }] },
  'hono.Context.{json,text}': { sinks: LEAKS },
  [`{hono.Context,${TOOLKIT}}.redirect`]: { sinks: [{ weakness: 'open-redirect', at: [0] }] },

  '@hapi/hapi.server': { returns: '@hapi/hapi.Server' },
  hapi: { like: '@hapi/hapi' },
  'passport-local{,.Strategy}': { evaluate: localStrategy },
  '@hapi/hapi.Server.route': { evaluate: hapiRoutes },
  '@hapi/hapi.Request.{query,params,headers}': { source: 'form' },
  '@hapi/hapi.Request.payload': { source: 'data' },
  [`${TOOLKIT}.response`]: { sinks: LEAKS },
  '{restify.createServer,polka}': { returns: 'express.Application' },

  '{socket.io,socket.io.Server,ws.Server,ws.WebSocketServer}': { returns: SOCKET },
  [`${SOCKET}.{listen,of}`]: { returns: SOCKET },
  [`${SOCKET}.on`]: { evaluate: onEvent },
  [`${SOCKET}.handshake.{query,headers,auth}`]: { source: 'form' },

  [`${EVENT}.{queryStringParameters,pathParameters,headers}`]: { source: 'form' },
  [`${EVENT}.body`]: { source: 'text' },
  'aws-lambda.{APIGatewayEvent,APIGatewayProxyEventV2}': { like: EVENT },
};
