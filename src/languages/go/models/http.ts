import { HAZARD, PATH } from '../../../analysis/hazards.ts';
import type { LibraryCall, Models } from '../../../analysis/library/model.ts';
import { objectOf, receiverOf, remembered, stringAt, valueAt } from '../../../analysis/library/operands.ts';
import { pathSink } from '../../../analysis/library/paths.ts';
import { responseLeaks } from '../../../analysis/library/settings/index.ts';
import { callValue } from '../../../analysis/solver/calls.ts';
import { readSource } from '../../../analysis/solver/members.ts';
import { mount } from '../../../analysis/solver/routes.ts';
import { history } from '../../../analysis/solver/taint.ts';
import { hasRole, thingOf, UNKNOWN, type Value } from '../../../analysis/solver/values.ts';
import {
  HEADER,
  input,
  inputs,
  OWN_HOST,
  OWN_PATH,
  REQUEST_PATH,
  REQUEST_URL,
  TARGET,
  UPLOAD,
  uploadedFile,
} from './requests.ts';
import { argumentAt, bodySinks, redirect, responseOf, SETS_HEADER, setsCookie, sniffed, WRITER } from './responses.ts';
import { results, sameAs } from './results.ts';
import { route, serve } from './routing.ts';
import { struct } from './structs.ts';
import { namedValue, URL, VALUES } from './urls.ts';

export const REQUEST = 'net/http.Request';
export const COOKIE = 'net/http.Cookie';
const RESPONSE_HEADER = 'net/http.%ResponseHeader';
const MUX = 'net/http.ServeMux';
const METHODS = ['Get', 'Head', 'Post', 'Put', 'Patch', 'Delete', 'Options'];

/** `ServeFile` refuses a request whose own path holds `..`. */
function isRequestPath(call: LibraryCall): boolean {
  const taint = valueAt(call, 2)?.taint;
  return taint !== undefined && history(taint, PATH, call.run.state.known)[0]?.key === REQUEST_PATH;
}

function stripPrefix(call: LibraryCall): Value {
  const handler = valueAt(call, 1) ?? UNKNOWN;
  const prefix = stringAt(call, 0) ?? '';
  if (handler.kind === 'thing' && handler.api) mount(call.run.routes, handler, { parent: undefined, prefix });
  return handler;
}

function listen(call: LibraryCall): undefined {
  const handler = valueAt(call, 'Handler') ?? valueAt(call, -1);
  if (hasRole(handler, 'function')) serve(call, { router: UNKNOWN, methods: ['ANY'], pattern: '/', handler });
}

function basicAuth(call: LibraryCall): Value {
  const part = (key: string) => thingOf('unknown', { taint: readSource(call.run, 'text', call.at, key) });
  return results(call, [part('auth.user'), part('auth.password'), UNKNOWN]);
}

export const http: Models = {
  ...Object.fromEntries(METHODS.map((method) => [`net/http.Method${method}`, { constant: method.toUpperCase() }])),
  'net/http.NewServeMux': { returns: MUX },
  [`${MUX}.{Handle,HandleFunc}`]: route(),
  'net/http.{Handle,HandleFunc}': route(-1, () => UNKNOWN),
  'net/http.{ListenAndServe,ListenAndServeTLS,Serve,Server}': { evaluate: listen, passes: [] },
  'net/http.{HandlerFunc,Handler,TimeoutHandler}': sameAs(),
  'net/http.MaxBytesReader': sameAs(1),
  'net/http.StripPrefix': { evaluate: stripPrefix },
  '*.ServeHTTP': {
    evaluate: (call) => (hasRole(receiverOf(call), 'function') ? callValue(call.run, receiverOf(call), call) : UNKNOWN),
  },

  [REQUEST]: { returns: 'net/http.%Outgoing' },
  [`${REQUEST}.{FormValue,PostFormValue}`]: input('form'),
  [`${REQUEST}.PathValue`]: input('path'),
  [`${REQUEST}.{Form,PostForm}`]: { source: 'form', type: VALUES },
  [`${REQUEST}.Header`]: { source: 'form', type: 'net/http.Header', clears: HAZARD.newline | HAZARD.structure },
  [`${REQUEST}.Body`]: { source: 'data' },
  [`${REQUEST}.Host`]: { source: 'text', clears: OWN_HOST | PATH | HAZARD.htmlText | HAZARD.htmlDoubleQuoted },
  [`${REQUEST}.RequestURI`]: { source: 'text', clears: OWN_PATH | HAZARD.newline },
  [`${REQUEST}.{Referer,UserAgent}`]: HEADER,
  [`${REQUEST}.BasicAuth`]: { evaluate: basicAuth },
  [`${REQUEST}.Cookie`]: { returnsSource: 'text', returns: COOKIE },
  [`${REQUEST}.Cookies`]: { returnsSource: 'text' },
  [`${REQUEST}.FormFile`]: { evaluate: uploadedFile },
  [`${REQUEST}.MultipartForm`]: { type: 'mime/multipart.Form' },
  [`${REQUEST}.MultipartReader`]: { returns: 'mime/multipart.Reader' },
  [`${REQUEST}.Context`]: { returns: 'context.Context', evaluate: (call) => remembered(receiverOf(call), 'context') },
  [`${REQUEST}.{WithContext,Clone}`]: { returns: 'receiver', remembers: 'context' },
  [`${REQUEST}.URL`]: { type: REQUEST_URL },
  [REQUEST_URL]: { like: URL },
  [`${REQUEST_URL}.Query`]: inputs('form', VALUES),
  [REQUEST_PATH]: { source: 'text', clears: OWN_PATH },
  [`${REQUEST_URL}.{RawQuery,RawPath}`]: { source: 'text', clears: HAZARD.newline },
  [`${REQUEST_URL}.{String,RequestURI,EscapedPath}`]: TARGET,
  'net/http.Header.{Get,Values}': { evaluate: namedValue },
  [COOKIE]: struct(COOKIE),
  [`${COOKIE}.Value`]: { clears: HAZARD.newline },

  'mime/multipart.Form.Value': { source: 'form' },
  'mime/multipart.Form.File.[].[]': { source: 'text', type: UPLOAD },
  'mime/multipart.Reader.NextPart': { returnsSource: 'text', returns: 'mime/multipart.Part' },
  // The parser keeps only the last part of an uploaded file's name.
  [`{${UPLOAD}.Filename,mime/multipart.Part.FileName}`]: { clears: PATH | HAZARD.newline },
  [`${UPLOAD}.Size`]: { scalar: true },

  [`${WRITER}.{Write,WriteString}`]: { evaluate: sniffed, sinks: bodySinks('sniffed', argumentAt(0)) },
  [`${WRITER}.Header`]: { evaluate: (call) => objectOf(call, RESPONSE_HEADER, { response: responseOf(call) }) },
  [`${RESPONSE_HEADER}.{Set,Add,[]=}`]: SETS_HEADER,
  'net/http.Error': { sinks: responseLeaks([1]) },
  'net/http.Redirect': redirect(2),
  'net/http.RedirectHandler': redirect(0),
  'net/http.SetCookie': setsCookie(1),
  'net/http.ServeFile': { sinks: [{ ...pathSink(2), safe: isRequestPath }] },
  'net/http.ServeFileFS': { sinks: [{ ...pathSink(3), safe: true }] },
};
