import { HAZARD } from '../../../analysis/hazards.ts';
import type { EntryRule, Handler, LibraryCall, Models } from '../../../analysis/library/model.ts';
import { objectOf, optionOf, receiverOf, remembered, stringAt, valueAt } from '../../../analysis/library/operands.ts';
import { pathSink } from '../../../analysis/library/paths.ts';
import { CONTENT_TYPE, htmlBody } from '../../../analysis/library/responses.ts';
import { declareRoute } from '../../../analysis/library/routing.ts';
import { cellIn, mapOf, NOTE, store } from '../../../analysis/solver/containers.ts';
import { stringIn, type Value } from '../../../analysis/solver/values.ts';
import { after, used } from './middleware.ts';
import { REQUEST, RESPONSE } from './node.ts';
import { wholeInput } from './origins.ts';
import { COOKIE, LEAKS, redirects } from './responses.ts';
import { noteStep } from './router-steps.ts';
import { UPLOAD } from './uploads.ts';

export const HTTP_METHODS = '{get,post,put,patch,delete,options,head,all}';

export const EXPRESS_HANDLER: Handler = { parameters: [{ type: 'express.Request' }, { type: 'express.Response' }] };
const ERROR_HANDLER: Handler = { parameters: [{ source: 'error' }, ...EXPRESS_HANDLER.parameters] };

const PRIVILEGE = /role|admin|permission|privilege/i;

function handlerFor(call: LibraryCall, middleware: Value): Handler {
  const node = middleware.kind === 'thing' ? middleware.code?.node : undefined;
  return node?.op === 'closure' && node.parameters.length === 4 ? ERROR_HANDLER : after(call, EXPRESS_HANDLER);
}

function newApplication(call: LibraryCall): Value {
  const application = objectOf(call, 'express.Application');
  cellIn(application, 'locals').value = mapOf([]);
  return application;
}

function setting(call: LibraryCall): Value {
  const [application, name, value] = [receiverOf(call), stringAt(call, 0), valueAt(call, 1)];
  if (application.kind === 'thing' && name && value) store(call.run, application, `${NOTE}setting ${name}`, value);
  return application;
}

function onParameter(call: LibraryCall): undefined {
  const [parameter, value] = [stringAt(call, 0), valueAt(call, 1)];
  if (parameter && value) noteStep(receiverOf(call), { value, prefix: '', parameter });
}

/** A `(req, res)` function that no route was seen to name. */
export const expressHandler: EntryRule = ({ run, node }) => {
  const [first = '', second = ''] = node.parameters.map(({ name }) => name);
  const isHandler = /^(?:_?req|request|%0)$/.test(first) && /^_?(?:res|response)$/.test(second);
  return isHandler && !run.libraries.has('fastify') ? { ...EXPRESS_HANDLER, guessed: true } : undefined;
};

export const express: Models = {
  express: { returns: 'express.Application', evaluate: newApplication },
  'express.Application.set': { evaluate: setting },
  'express.{Router,Express}': { like: 'express.Application' },
  [`express.Application.${HTTP_METHODS}`]: {
    evaluate: (call) =>
      call.args.length > 1
        ? declareRoute(call, after(call, EXPRESS_HANDLER))
        : remembered(receiverOf(call), `setting ${stringAt(call, 0)}`),
  },
  'express.Application.param': {
    evaluate: onParameter,
    callback: [...EXPRESS_HANDLER.parameters, undefined, { source: 'text' }],
  },
  'express.Application.use': { evaluate: (call) => used(call, (each) => handlerFor(call, each)) },
  'express.Application.route': {
    evaluate: (call) => objectOf(call, 'express.Route', { router: receiverOf(call), pattern: valueAt(call, 0) }),
  },
  [`express.Route.${HTTP_METHODS}`]: {
    evaluate(call) {
      const [router, pattern] = ['router', 'pattern'].map((name) => remembered(receiverOf(call), name));
      const place = { router, pattern: stringIn(pattern) };
      return declareRoute(call, { ...after(call, EXPRESS_HANDLER, place), ...place });
    },
  },

  'express.Request': { like: REQUEST },
  'express.Request.{query,body,cookies}': { source: 'data' },
  'express.Request.params': { source: 'form' },
  'express.Request.{file,files}': { type: UPLOAD },
  'express.Request.session.[]=': {
    sinks: [{ weakness: 'trust-boundary', at: [1], when: (call) => PRIVILEGE.test(stringAt(call, 0) ?? '') }],
  },
  'express.Request.{path,originalUrl}': { source: 'text' },
  'express.Request.{get,header,param}': { returnsSource: 'text' },
  // Sails adds this one.
  'express.Request.allParams': { returnsSource: 'data' },

  'express.Response': { like: RESPONSE },
  'express.Response.{status,cookie,clearCookie,vary,json,jsonp,render,sendStatus}': { returns: 'receiver' },
  'express.Response.{type,contentType}': { returns: 'receiver', remembers: CONTENT_TYPE },
  'express.Response.attachment': { returns: 'receiver', remembers: CONTENT_TYPE },
  'express.Response.{set,header,append}': { like: `${RESPONSE}.setHeader` },
  'express.Response.send': { sinks: [{ weakness: 'xss', at: htmlBody('html') }] },
  'express.Response.{send,json,jsonp}': { sinks: LEAKS },
  'express.Response.cookie': { sinks: COOKIE },
  // An engine takes its own settings, such as a layout's path, from among the variables.
  'express.Response.render': {
    sinks: [
      pathSink(0),
      { weakness: 'template-injection', at: (call) => wholeInput(call, call.args[1]), hazards: HAZARD.structure },
    ],
  },
  'express.Response.{redirect,location}': { returns: 'receiver', sinks: [redirects([-1])] },
  // With a root, Express refuses any path that leaves it.
  'express.Response.{sendFile,sendfile,download}': {
    sinks: [{ ...pathSink(0), safe: (call) => optionOf(call, 'root') !== undefined }],
  },
};
