import type { Models } from '../../../analysis/library/model.ts';
import { objectOf, receiverOf, valueAt } from '../../../analysis/library/operands.ts';
import { pathSink } from '../../../analysis/library/paths.ts';
import { optionOn } from '../../../analysis/library/settings/index.ts';
import { requestBinder } from './binding.ts';
import { COOKIE, REQUEST } from './http.ts';
import { plain } from './language.ts';
import { input, inputs, KEEPS, KEPT, UPLOAD } from './requests.ts';
import { argumentAt, bodySinks, leaks, redirect, setsCookie, WRITER } from './responses.ts';
import { sameAs } from './results.ts';
import { group, route, USES } from './routing.ts';
import { isUnconditional } from './switches.ts';
import { VALUES } from './urls.ts';

export const ECHO = 'github.com/labstack/echo';
const CONTEXT = `${ECHO}.Context`;
const ROUTER = `${ECHO}.Echo`;

export const echo: Models = {
  [`${ECHO}.New`]: { returns: ROUTER },
  [`${ECHO}.Group`]: { like: ROUTER },
  [`${ROUTER}.{GET,POST,PUT,PATCH,DELETE,HEAD,OPTIONS,Any,Add,Match}`]: route(0),
  [`${ROUTER}.Group`]: group(ROUTER),
  [`${ROUTER}.Use`]: USES,
  [`${ROUTER}.Debug=`]: { sinks: [{ ...optionOn('debug-mode', [0]), when: isUnconditional }] },
  [`${ECHO}.{HandlerFunc,WrapHandler}`]: sameAs(),
  [`${ECHO}.Map`]: { evaluate: plain },
  [`${ECHO}.HeaderContentType`]: { constant: 'Content-Type' },
  [`${ECHO}.HeaderLocation`]: { constant: 'Location' },
  [`${ECHO}.MIMETextHTML{,CharsetUTF8}`]: { constant: 'text/html' },

  [`${CONTEXT}.Request`]: { returns: REQUEST },
  [`${CONTEXT}.{QueryParam,FormValue,QueryString}`]: input('form'),
  [`${CONTEXT}.{QueryParams,FormParams}`]: inputs('form', VALUES),
  [`${CONTEXT}.{Param,ParamValues}`]: input('path'),
  [`${CONTEXT}.Cookie`]: { returnsSource: 'text', returns: COOKIE },
  [`${CONTEXT}.FormFile`]: { returnsSource: 'text', returns: UPLOAD },
  [`${CONTEXT}.MultipartForm`]: { returns: 'mime/multipart.Form' },
  [`${CONTEXT}.Bind`]: requestBinder(),
  [`${CONTEXT}.Set`]: KEEPS,
  [`${CONTEXT}.Get`]: KEPT,

  [`${CONTEXT}.Response`]: { evaluate: (call) => objectOf(call, `${ECHO}.Response`, { response: receiverOf(call) }) },
  [`${ECHO}.Response`]: { like: WRITER },
  [`${ECHO}.Response.Writer`]: { type: WRITER },
  [`${CONTEXT}.{HTML,HTMLBlob}`]: { sinks: bodySinks('html', argumentAt(1)) },
  [`${CONTEXT}.String`]: { sinks: bodySinks('text', argumentAt(1)) },
  [`${CONTEXT}.{Blob,Stream}`]: { sinks: bodySinks('sniffed', argumentAt(2), (call) => valueAt(call, 1)) },
  [`{${CONTEXT}.{JSON,JSONPretty,XML},${ECHO}.NewHTTPError}`]: { sinks: leaks(1) },
  [`${CONTEXT}.Redirect`]: redirect(1),
  [`${CONTEXT}.{File,Attachment,Inline}`]: { sinks: [pathSink(0)] },
  [`${CONTEXT}.SetCookie`]: setsCookie(0),
};
