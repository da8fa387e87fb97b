import type { EntryRule, Models } from '../../../analysis/library/model.ts';
import { pathSink } from '../../../analysis/library/paths.ts';
import { responseLeaks } from '../../../analysis/library/settings/index.ts';
import { isTextType } from '../lower-types.ts';
import { annotationNamed, boundParameter, nestedPatterns, stringsIn } from './annotations.ts';
import { sourceGetter } from './objects.ts';
import { REQUEST, RESPONSE } from './servlets.ts';

// Micronaut, JAX-WS, Play, JFinal and Vert.x.

const JFINAL = 'com.jfinal.core.Controller';
const PLAY = 'play.mvc.Controller';
const CONTEXT = 'io.vertx.ext.web.RoutingContext';
const VERTX_REQUEST = 'io.vertx.core.http.HttpServerRequest';
const MICRONAUT = 'io.micronaut.http.annotation';
const MICRONAUT_VERB = /^(?:Get|Post|Put|Patch|Delete)$/;

/** A method whose text parameters the framework fills by name. */
export const namedParameters: EntryRule = (view) => {
  const { node, annotations } = view;
  const verb = annotations.find(({ name, api }) => MICRONAUT_VERB.test(name) && api?.startsWith(MICRONAUT));
  const isPlayAction = node.returns?.op === 'name' && node.returns.name === 'Result';
  const isCalled =
    verb ?? annotationNamed(annotations, /^WebMethod$/) ?? (isPlayAction && view.owner()?.libraryBases.includes(PLAY));
  if (!isCalled || !node.body) return undefined;
  const parameters = view.parameters().map((each) => {
    const isBound = isTextType(each.node.type) || annotationNamed(each.annotations, /^(?:Body|WebParam)$/);
    return isBound ? boundParameter(each) : undefined;
  });
  const prefixes = stringsIn(annotationNamed(view.owner()?.annotations ?? [], /^Controller$/));
  const patterns = verb ? nestedPatterns(prefixes, stringsIn(verb, 'uri')) : [];
  return { parameters, routes: patterns.map((pattern) => ({ method: verb?.name ?? 'ANY', pattern })) };
};

export const smallFrameworks: Models = {
  [`${MICRONAUT}.{Get,Post,Put,Patch,Delete}`]: {},
  [`{${PLAY},play.mvc.Results}.redirect`]: { sinks: [{ weakness: 'open-redirect', at: [0] }] },
  'play.mvc.Http.Request.{getQueryString,queryString,body}': sourceGetter('text'),

  [`${JFINAL}.{get,getPara,getParaValues,getParaMap,getHeader,getCookie,getRawData}`]: sourceGetter('text'),
  [`${JFINAL}.getRequest`]: { returns: REQUEST },
  [`${JFINAL}.getResponse`]: { returns: RESPONSE },
  [`${JFINAL}.renderHtml`]: { sinks: [{ weakness: 'xss', at: [0] }, ...responseLeaks()] },
  [`${JFINAL}.renderFile`]: { sinks: [pathSink(0)] },
  [`{${JFINAL},${CONTEXT}}.redirect`]: { sinks: [{ weakness: 'open-redirect', at: [0] }] },

  [`${CONTEXT}.request`]: { returns: VERTX_REQUEST },
  [`${CONTEXT}.{pathParam,queryParam,body,getBodyAsString,getBodyAsJson}`]: sourceGetter('text'),
  [`${VERTX_REQUEST}.{getParam,params,getFormAttribute,getHeader,query}`]: sourceGetter('text'),
  [`${CONTEXT}.response`]: { returns: 'io.vertx.core.http.HttpServerResponse' },
  'io.vertx.core.http.HttpServerResponse.sendFile': { sinks: [pathSink(0)] },
};
