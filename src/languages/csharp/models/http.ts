import { HAZARD, HTML, URL_HOST } from '../../../analysis/hazards.ts';
import type { ApiModel, LibraryCall, Models, SinkModel } from '../../../analysis/library/model.ts';
import { objectOf, receiverOf, remembered, stringAt } from '../../../analysis/library/operands.ts';
import { pathSink } from '../../../analysis/library/paths.ts';
import { CONTENT_TYPE, headerSet, htmlBody, noteContentType } from '../../../analysis/library/responses.ts';
import { CORS_HEADER, responseLeaks } from '../../../analysis/library/settings/index.ts';
import { keepInSession, keptInSession } from '../../../analysis/library/stored/sessions.ts';
import { savesUpload } from '../../../analysis/library/uploads.ts';
import { mapOf, NOTE, store } from '../../../analysis/solver/containers.ts';
import { readSource } from '../../../analysis/solver/members.ts';
import { UNKNOWN, unknownWith, type Value } from '../../../analysis/solver/values.ts';
import { STREAM } from './files.ts';
import { givesArgument, sourceProperty } from './objects.ts';

// ASP.NET Core and classic ASP.NET give their types the same names and rarely give one member two meanings, and a
// file can open both namespaces. So one model serves both.

const HTTP = 'Microsoft.AspNetCore.Http';
export const CONTEXT = `${HTTP}.HttpContext`;
const REQUEST = `${HTTP}.HttpRequest`;
export const RESPONSE = `${HTTP}.HttpResponse`;
export const SERVER = 'System.Web.HttpServerUtility';
const SESSION = `${HTTP}.ISession`;
export const UPLOAD = `${HTTP}.IFormFile`;
const HEADERS = `${RESPONSE}.Headers`;

export const REDIRECTS: SinkModel = { weakness: 'open-redirect', at: ['url', 0] };
export const STAYS_LOCAL: SinkModel = { ...REDIRECTS, safe: true };
export const IS_LOCAL = { checks: URL_HOST | HAZARD.htmlLink };

/** The headers or the body, which know their response. */
const partOfResponse = (type: string): ApiModel => ({
  getter: true,
  evaluate: (call) => objectOf(call, type, { response: receiverOf(call) }),
});

function onResponse(call: LibraryCall): LibraryCall {
  return { ...call, receiver: { value: remembered(receiverOf(call), 'response') ?? UNKNOWN, at: call.at } };
}

const SETS_HEADER = {
  evaluate: (call: LibraryCall) => noteContentType(onResponse(call)),
  sinks: [{ ...REDIRECTS, at: headerSet('location') }, CORS_HEADER],
};
/** Kestrel refuses a line break in a header, so only the classic pipeline's calls can be split. */
const SPLITS_HEADER: SinkModel = { weakness: 'header-injection', at: [1] };

/** The value is stored where later code takes it for the server's own word on who the user is. */
const GRANTS: SinkModel = {
  weakness: 'trust-boundary',
  at: [1],
  when: (call) => /role|admin|auth|user_?id|permission|privilege/i.test(stringAt(call, 0) ?? ''),
};

function setContentType(call: LibraryCall): undefined {
  const response = receiverOf(call);
  if (response.kind === 'thing') store(call.run, response, NOTE + CONTENT_TYPE, givesArgument(call));
  return undefined;
}

/** Those of the server's variables that the client chooses. */
function serverVariables({ run, at }: LibraryCall): Value {
  const names = ['QUERY_STRING', 'PATH_INFO', 'HTTP_REFERER', 'HTTP_USER_AGENT', 'HTTP_COOKIE', 'HTTP_X_FORWARDED_FOR'];
  return mapOf(names.map((name) => [name, unknownWith(readSource(run, 'text', at, `.${name}`))]));
}

/** The members through which a controller, a page or a context reaches the exchange. */
export function exchangeOf(holder: string): Models {
  return {
    [`${holder}.Request`]: { type: REQUEST },
    [`${holder}.Response`]: { type: RESPONSE },
    [`${holder}.{HttpContext,Context}`]: { type: CONTEXT },
    [`${holder}.Server`]: { type: SERVER },
    [`${holder}.Session`]: { type: SESSION },
  };
}

export const http: Models = {
  ...exchangeOf(CONTEXT),
  'System.Web.HttpContext{,Base}': { like: CONTEXT },
  'System.Web.HttpRequest{,Base}': { like: REQUEST },
  'System.Web.HttpResponse{,Base}': { like: RESPONSE },
  'System.Web.HttpServerUtilityBase': { like: SERVER },
  [`{${CONTEXT}.Current,${HTTP}.{,I}HttpContextAccessor.HttpContext,${REQUEST}.HttpContext}`]: { type: CONTEXT },
  'Microsoft.AspNetCore.Mvc.Filters.{Action{Executing,Executed},AuthorizationFilter,Exception}Context.HttpContext': {
    type: CONTEXT,
  },
  'Microsoft.Azure.Functions.Worker.Http.HttpRequestData': { like: REQUEST },

  [`${REQUEST}.{Query,QueryString,Form,Headers,Cookies,RouteValues,Params,Unvalidated}`]: { source: 'form' },
  [`${REQUEST}.ServerVariables`]: { getter: true, evaluate: serverVariables },
  [`${REQUEST}.{[],UserAgent,UrlReferrer,PathInfo,ContentType}`]: sourceProperty('text'),
  [`${REQUEST}.{Path,RawUrl}`]: {
    source: 'text',
    clears: URL_HOST | HAZARD.pathDots | HAZARD.pathRoot | HAZARD.htmlLink,
  },
  [`${REQUEST}.{Url,RequestUri}`]: {
    source: 'text',
    type: 'System.Uri',
    clears: URL_HOST | HTML | HAZARD.newline | HAZARD.pathDots | HAZARD.pathRoot,
  },
  [`${REQUEST}.{Body,InputStream,BodyReader,Content}`]: { source: 'data', type: STREAM },
  [`${REQUEST}.Files`]: { source: 'data' },
  [`{${REQUEST}.{Read{Form,FromJson,AsString}Async,GetQueryNameValuePairs,BinaryRead},${CONTEXT}.GetRouteValue}`]: {
    returnsSource: 'data',
  },
  [`{${UPLOAD},*}.OpenReadStream`]: { returns: STREAM, passes: ['receiver'] },
  [`${UPLOAD}.CopyTo{,Async}`]: { like: `${STREAM}.CopyTo` },
  [`{${UPLOAD},*}.InputStream`]: { type: STREAM },
  [`{${UPLOAD},*}.SaveAs`]: { sinks: [pathSink(0), savesUpload([0])] },
  'System.Web.HttpPostedFile{,Base}': { like: UPLOAD },
  // `MapPath` refuses to leave the application, whose own files are still worth stealing.
  [`{${SERVER},${REQUEST},System.Web.Hosting.HostingEnvironment}.MapPath`]: { evaluate: givesArgument },
  [`${SERVER}.{Transfer,Execute,TransferRequest}`]: { sinks: [{ ...pathSink(0), weakness: 'file-inclusion' }] },
  [`${SERVER}.GetLastError`]: { returnsSource: 'error' },
  'Microsoft.AspNetCore.Diagnostics.IExceptionHandler{,Path}Feature.Error': { source: 'error' },

  [`${RESPONSE}.ContentType=`]: { evaluate: setContentType },
  [`${RESPONSE}.StatusDescription=`]: { sinks: [{ weakness: 'header-injection', at: [0] }] },
  [`${RESPONSE}.WriteAsync`]: { sinks: [{ weakness: 'xss', at: htmlBody('sniffed') }, ...responseLeaks()] },
  [`${RESPONSE}.{Write,Output.Write,Output.WriteLine}`]: {
    sinks: [{ weakness: 'xss', at: htmlBody('html') }, ...responseLeaks()],
  },
  [HEADERS]: partOfResponse(HEADERS),
  [`${HEADERS}.ContentType=`]: { evaluate: (call) => setContentType(onResponse(call)) },
  [`${RESPONSE}.Body`]: partOfResponse(`${RESPONSE}.Body`),
  [`${RESPONSE}.Body.Write{,Async}`]: {
    sinks: [{ weakness: 'xss', at: (call) => htmlBody('text')(onResponse(call)) }],
  },
  [`${RESPONSE}.WriteAsJsonAsync`]: { sinks: responseLeaks() },
  [`${RESPONSE}.{Redirect,RedirectPermanent,RedirectLocation=,Headers.Location=}`]: { sinks: [REDIRECTS] },
  [`${RESPONSE}.{SendFileAsync,WriteFile,TransmitFile}`]: { sinks: [pathSink(0)] },
  [`${HEADERS}.{Add,Append,TryAdd,Set,[]=}`]: SETS_HEADER,
  [`${RESPONSE}.{AddHeader,AppendHeader}`]: { ...SETS_HEADER, sinks: [...SETS_HEADER.sinks, SPLITS_HEADER] },
  [`${SESSION}.{SetString,Add,[]=}`]: { sinks: [GRANTS] },
  [`${SESSION}.SetString`]: { evaluate: keepInSession },
  [`${SESSION}.GetString`]: { evaluate: keptInSession },

  '{Microsoft.AspNetCore.{Html.HtmlString,Components.MarkupString},System.Web.{HtmlString,Mvc.MvcHtmlString{,.Create}}}':
    {
      passes: [],
      sinks: [{ weakness: 'xss', at: [0], showsStored: true }],
    },
  '{Microsoft.AspNetCore.Mvc.Rendering.IHtmlHelper.Raw,System.Web.Mvc.HtmlHelper.Raw,*.{AppendHtml,SetHtmlContent}}': {
    sinks: [{ weakness: 'xss', at: [0] }],
  },
  '*.{IsLocalUrl,IsUrlLocalToHost}': IS_LOCAL,
};
