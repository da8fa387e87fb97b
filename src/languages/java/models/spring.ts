import type { LibraryCall, Models, Operand, SinkModel } from '../../../analysis/library/model.ts';
import { valueAt } from '../../../analysis/library/operands.ts';
import { CONTENT_TYPE, noteContentType } from '../../../analysis/library/responses.ts';
import { responseLeaks } from '../../../analysis/library/settings/index.ts';
import { join, possibilities } from '../../../analysis/solver/join.ts';
import { constantOf, isStructured, stringIn, type Value } from '../../../analysis/solver/values.ts';
import { entityModels, mediaTypes, replySinks } from './entities.ts';
import { note, sourceGetter } from './objects.ts';
import { HEADER_SINKS } from './servlets.ts';

const WEB = 'org.springframework.web';
const HEADERS = 'org.springframework.http.HttpHeaders';

/** The models that a handler's result goes to. */
export const REPLIES = {
  view: `${WEB}.servlet.ViewResolver.resolveViewName`,
  html: `${WEB}.bind.annotation.ResponseBody.html`,
  data: `${WEB}.bind.annotation.ResponseBody.data`,
};

const convention = { framework: 'spring' };
const COMMAND = /^(?:redirect|forward):/;

function leadingText(value: Value): string {
  const first = value.kind === 'text' ? value.parts[0] : undefined;
  return first ? leadingText(first) : (stringIn(value) ?? '');
}

function withoutPrefix(value: Value, length: number): Value {
  if (value.kind !== 'text') return constantOf(leadingText(value).slice(length), true);
  return { ...value, parts: value.parts.map((part, index) => (index === 0 ? withoutPrefix(part, length) : part)) };
}

/** The view names that start with `redirect:`, `forward:` or neither, without that start. */
function viewsAfter(prefix: string) {
  return ({ args: [view] }: LibraryCall): Operand | undefined => {
    const names = ((view && possibilities(view.value)) ?? [])
      .filter((name) => !isStructured(name) && (COMMAND.exec(leadingText(name))?.[0] ?? '') === prefix)
      .map((name) => (prefix ? withoutPrefix(name, prefix.length) : name));
    return view && names.length > 0 ? { value: join(names), at: view.at } : undefined;
  };
}

const VIEW_SINKS: readonly SinkModel[] = [
  { weakness: 'open-redirect', at: viewsAfter('redirect:'), convention: { ...convention, prefix: 'redirect:' } },
  { weakness: 'file-inclusion', at: viewsAfter('forward:'), convention: { prefix: 'forward:' } },
  // Thymeleaf evaluates expressions in a view's name.
  { weakness: 'template-injection', at: viewsAfter('') },
];
const REDIRECT: SinkModel = { weakness: 'open-redirect', at: [0], convention };

export const spring: Models = {
  ...mediaTypes('org.springframework.http.MediaType'),
  ...entityModels(
    'org.springframework.http.ResponseEntity',
    {
      withBody: 'ok',
      withoutBody: '{status,accepted,badRequest,created,internalServerError,notFound,unprocessableEntity}',
      setsBody: 'body',
      setsType: 'contentType',
    },
    'spring',
  ),
  [REPLIES.view]: { sinks: VIEW_SINKS },
  [REPLIES.html]: { sinks: [...replySinks('html', 'spring'), ...responseLeaks()] },
  [REPLIES.data]: { sinks: [...replySinks('text', 'spring'), ...responseLeaks()] },
  [`${WEB}.servlet.ModelAndView{,.setViewName}`]: { sinks: VIEW_SINKS },
  [`${WEB}.servlet.view.RedirectView{,.setUrl}`]: { sinks: [REDIRECT] },
  [`${WEB}.bind.annotation.RequestMethod.{GET,POST,PUT,PATCH,DELETE,HEAD,OPTIONS}`]: {},
  [`${WEB}.bind.ServletRequestUtils.get{,Required}StringParameter`]: sourceGetter('text'),
  [`${WEB}.server.ResponseStatusException`]: { passes: [] },
  [`${WEB}.reactive.function.server.ServerRequest.{queryParam,queryParams,pathVariable,bodyToMono,formData}`]:
    sourceGetter('text'),
  'org.springframework.http.server.reactive.ServerHttpRequest.get{QueryParams,Headers,Cookies,Body}':
    sourceGetter('text'),
  [`${WEB}.server.ServerWebExchange.getRequest`]: {
    returns: 'org.springframework.http.server.reactive.ServerHttpRequest',
  },

  [`${HEADERS}.LOCATION`]: { constant: 'Location' },
  [`${HEADERS}.CONTENT_TYPE`]: { constant: 'Content-Type' },
  [`${HEADERS}.ACCESS_CONTROL_ALLOW_ORIGIN`]: { constant: 'Access-Control-Allow-Origin' },
  // The same class holds the headers of requests that the program sends, so a line break is left to the client.
  [`${HEADERS}.{add,set,put}`]: {
    evaluate: noteContentType,
    sinks: HEADER_SINKS.filter(({ weakness }) => weakness !== 'header-injection'),
  },
  [`${HEADERS}.setContentType`]: { evaluate: (call) => note(call, CONTENT_TYPE, valueAt(call, 0)) },
  [`${HEADERS}.setLocation`]: { sinks: [REDIRECT] },
};
