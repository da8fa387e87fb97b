import type { Models } from '../../../analysis/library/model.ts';
import { pathSink } from '../../../analysis/library/paths.ts';
import { CONTENT_TYPE } from '../../../analysis/library/responses.ts';
import { requestBinder } from './binding.ts';
import { plain } from './language.ts';
import { HEADER, input, inputs, TARGET, UPLOAD } from './requests.ts';
import { argumentAt, bodySinks, leaks, redirect, SETS_HEADER, setsCookie } from './responses.ts';
import { group, route, USES } from './routing.ts';
import { struct } from './structs.ts';

export const FIBER = 'github.com/gofiber/fiber';
const CONTEXT = `${FIBER}.Ctx`;
const ROUTER = `${FIBER}.App`;

export const fiber: Models = {
  [`${FIBER}.New`]: { returns: ROUTER },
  [`${FIBER}.{Router,Group}`]: { like: ROUTER },
  [`${ROUTER}.{Get,Post,Put,Patch,Delete,Head,Options,All,Add,Mount}`]: route(),
  [`${ROUTER}.Group`]: group(ROUTER),
  [`${ROUTER}.Route`]: group(ROUTER, true),
  [`${ROUTER}.Use`]: USES,
  [`${FIBER}.Map`]: { evaluate: plain },
  [`${FIBER}.HeaderContentType`]: { constant: 'Content-Type' },
  [`${FIBER}.MIMETextHTML{,CharsetUTF8}`]: { constant: 'text/html' },

  [`${CONTEXT}.{Query,FormValue}`]: input('form'),
  [`${CONTEXT}.{Queries,AllParams,GetReqHeaders}`]: inputs('form'),
  [`${CONTEXT}.Params`]: input('path'),
  [`${CONTEXT}.Cookies`]: input('cookie'),
  [`${CONTEXT}.Get`]: HEADER,
  [`${CONTEXT}.{Path,OriginalURL}`]: TARGET,
  [`${CONTEXT}.{Body,BodyRaw}`]: { returnsSource: 'data' },
  [`${CONTEXT}.FormFile`]: { returnsSource: 'text', returns: UPLOAD },
  [`${CONTEXT}.{Body,Query,Params,ReqHeader,Cookie}Parser`]: requestBinder(),
  [`${CONTEXT}.Bind`]: { returns: `${FIBER}.Bind` },
  [`${FIBER}.Bind.{Body,JSON,XML,Form,Query,URI,Header,All}`]: requestBinder(),

  [`${CONTEXT}.Status`]: { returns: 'receiver' },
  [`${CONTEXT}.Type`]: { returns: 'receiver', remembers: CONTENT_TYPE },
  [`${CONTEXT}.{Set,Append}`]: SETS_HEADER,
  [`${CONTEXT}.{Send,SendString,Write,WriteString}`]: { sinks: bodySinks('text', argumentAt(0)) },
  [`${CONTEXT}.JSON`]: { sinks: leaks(0) },
  [`${CONTEXT}.Redirect`]: { ...redirect(0), returns: `${FIBER}.Redirect` },
  [`{${CONTEXT}.Location,${FIBER}.Redirect.To}`]: redirect(0),
  [`${CONTEXT}.{SendFile,Download}`]: { sinks: [pathSink(0)] },
  [`${CONTEXT}.SaveFile`]: { sinks: [pathSink(1)] },
  [`${FIBER}.Cookie`]: struct(`${FIBER}.Cookie`),
  [`${CONTEXT}.Cookie`]: setsCookie(0),
};
