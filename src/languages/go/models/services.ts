import type { EntryRule, Models } from '../../../analysis/library/model.ts';
import { pathSink } from '../../../analysis/library/paths.ts';
import { readSource } from '../../../analysis/solver/members.ts';
import { hasRole, SCALAR, UNKNOWN, unknownWith } from '../../../analysis/solver/values.ts';
import { requestBinder } from './binding.ts';
import { REQUEST } from './http.ts';
import { HEADER, input, inputs, UPLOAD, uploadedFile } from './requests.ts';
import { argumentAt, bodySinks, redirect, SETS_HEADER, WRITER } from './responses.ts';
import { results } from './results.ts';
import { fieldsOf } from './structs.ts';
import { VALUES } from './urls.ts';

// Other ways in which outside data arrives: gRPC, WebSockets, Lambda, Beego and fasthttp.

const SOCKET = 'github.com/gorilla/websocket';
const BEEGO = 'github.com/beego/beego/server/web';
const FAST = 'github.com/valyala/fasthttp';

/** A method of a gRPC server, or a resolver that gqlgen has laid out. */
export const remoteProcedure: EntryRule = (view) => {
  const { name, parameters } = view.node;
  const owner = /^[A-Z]/.test(name) && parameters.length > 1 ? view.owner() : undefined;
  const context = parameters[0]?.type;
  if (!owner || context?.op !== 'field' || context.key !== 'Context') return undefined;
  // A message's type is generated, so a type that is written by hand marks an ordinary method.
  const takesMessage =
    parameters.length === 2 && parameters[1]?.type?.op === 'field' && !hasRole(view.parameters()[1]?.type, 'class');
  const isServer = takesMessage && fieldsOf(owner.value).some((field) => /^Unimplemented\w+Server$/.test(field.name));
  if (!isServer && !/^(?:query|mutation)Resolver$/.test(owner.name)) return undefined;
  return { parameters: parameters.map((_, index) => (index > 0 ? { source: 'text', converted: true } : undefined)) };
};

export const services: Models = {
  [`${SOCKET}.Upgrader.Upgrade`]: { returns: `${SOCKET}.Conn` },
  [`${SOCKET}.Conn.ReadJSON`]: requestBinder(),
  [`${SOCKET}.Conn.ReadMessage`]: {
    evaluate: (call) => results(call, [SCALAR, unknownWith(readSource(call.run, 'data', call.at)), UNKNOWN]),
  },

  'github.com/aws/aws-lambda-go/events.{APIGatewayProxy,APIGatewayV2HTTP,ALBTargetGroup,LambdaFunctionURL}Request.{Body,Headers,PathParameters,QueryStringParameters}':
    { source: 'form' },

  [`${BEEGO}.Controller.{GetString,GetStrings}`]: input('form'),
  [`${BEEGO}.Controller.Input`]: inputs('form', VALUES),
  [`${BEEGO}.Controller.{ParseForm,BindJSON,Bind}`]: requestBinder(),
  [`${BEEGO}.Controller.GetFile`]: { evaluate: uploadedFile },
  [`${BEEGO}.Controller.SaveToFile`]: { sinks: [pathSink(1)] },
  [`${BEEGO}.Controller.{StopRun,Abort,CustomAbort}`]: { aborts: true },
  [`${BEEGO}.Controller.Redirect`]: redirect(0),
  [`${BEEGO}.Controller.Ctx`]: { type: `${BEEGO}/context.Context` },
  [`${BEEGO}/context.Context.Request`]: { type: REQUEST },
  [`${BEEGO}/context.Context.ResponseWriter`]: { type: WRITER },
  [`${BEEGO}/context.Context.{Input.{Param,Query,Cookie},GetCookie}`]: input('form'),
  [`${BEEGO}/context.Context.Input.Header`]: HEADER,
  [`${BEEGO}/context.Context.Input.RequestBody`]: { source: 'data' },
  [`${BEEGO}/context.Context.{WriteString,Output.Body}`]: { sinks: bodySinks('sniffed', argumentAt(0)) },
  [`${BEEGO}/context.Context.Output.Download`]: { sinks: [pathSink(0)] },
  [`${BEEGO}/context.Context.Redirect`]: redirect(1),
  'github.com/astaxie/beego': { like: BEEGO },
  'github.com/astaxie/beego/context': { like: `${BEEGO}/context` },

  [`${FAST}.RequestCtx.{QueryArgs,PostArgs}`]: { returns: `${FAST}.%Arguments` },
  [`${FAST}.{%Arguments.Peek,RequestCtx.{FormValue,UserValue}}`]: input('form'),
  [`${FAST}.RequestCtx.PostBody`]: { returnsSource: 'data' },
  [`${FAST}.RequestCtx.FormFile`]: { returnsSource: 'text', returns: UPLOAD },
  [`${FAST}.RequestCtx.SetContentType`]: { remembers: 'content-type' },
  [`${FAST}.RequestCtx.Response.Header.Set`]: SETS_HEADER,
  [`${FAST}.RequestCtx.{Write,WriteString,SetBody,SetBodyString}`]: { sinks: bodySinks('text', argumentAt(0)) },
  [`${FAST}.RequestCtx.Redirect`]: redirect(0),
  [`${FAST}.RequestCtx.SendFile`]: { sinks: [pathSink(0)] },
};
