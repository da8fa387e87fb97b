import type { EntryRule, Models, ParameterModel, ParameterView } from '../../../analysis/library/model.ts';
import { responseLeaks } from '../../../analysis/library/settings/index.ts';
import { stringIn } from '../../../analysis/solver/values.ts';
import { isTextType } from '../lower-types.ts';
import {
  annotationNamed,
  boundParameter,
  elementValues,
  matchedByRoute,
  needsLogin,
  nestedPatterns,
  stringsIn,
} from './annotations.ts';
import { entityModels, mediaTypes, replySinks } from './entities.ts';
import { sourceGetter } from './objects.ts';

const CORE = 'javax.ws.rs.core';
const RESPONSE = `${CORE}.Response`;
const HTML_REPLY = 'javax.ws.rs.Produces.html';
const DATA_REPLY = 'javax.ws.rs.Produces.data';
const METHOD = /^(?:GET|POST|PUT|PATCH|DELETE|HEAD|OPTIONS)$/;

/** Whatever the container does not inject is read from the request: by name, or else as its body. */
function parameterModel(parameter: ParameterView): ParameterModel | undefined {
  const { type } = parameter.node;
  // A body that is taken as a file is put in one that the container names.
  const isFile = type?.op === 'name' && type.name === 'File';
  return isFile || annotationNamed(parameter.annotations, /^(?:Context|Suspended|Auth)$/)
    ? undefined
    : boundParameter(parameter);
}

export const jaxRsResource: EntryRule = (view) => {
  const verb = annotationNamed(view.annotations, METHOD);
  // Retrofit's clients use the same names, with the address as an argument.
  const owner = verb?.args.length === 0 ? view.owner() : undefined;
  if (!verb || !owner) return undefined;
  const annotations = [...view.annotations, ...owner.annotations];
  const pathIn = (where: typeof view.annotations) => stringsIn(annotationNamed(where, /^Path$/));
  const behindLogin = needsLogin(annotations) && !annotationNamed(view.annotations, /^PermitAll$/);
  const patterns = nestedPatterns(pathIn(owner.annotations), pathIn(view.annotations));

  const routes = patterns.map((pattern) => ({ method: verb.name, pattern, behindLogin }));

  const produces = elementValues(annotationNamed(annotations, /^Produces$/), undefined);
  const { returns } = view.node;
  const mayBeText = isTextType(returns) || (returns?.op === 'name' && returns.name === 'Response');
  const isMarkup = mayBeText && (produces.length === 0 || produces.some((type) => stringIn(type)?.includes('html')));
  return {
    parameters: view.parameters().map((each) => matchedByRoute(each, routes) ?? parameterModel(each)),
    routes,
    returns: isMarkup ? HTML_REPLY : DATA_REPLY,
  };
};

export const jaxRs: Models = {
  ...mediaTypes(`${CORE}.MediaType`),
  ...entityModels(
    RESPONSE,
    { withBody: 'ok', withoutBody: '{status,accepted,created,serverError}', setsBody: 'entity', setsType: 'type' },
    'jax-rs',
  ),
  [`${RESPONSE}.{seeOther,temporaryRedirect}`]: {
    sinks: [{ weakness: 'open-redirect', at: [0], convention: { framework: 'jax-rs' } }],
  },
  [HTML_REPLY]: { sinks: [...replySinks('html', 'jax-rs'), ...responseLeaks()] },
  [DATA_REPLY]: { sinks: [...replySinks('text', 'jax-rs'), ...responseLeaks()] },
  'javax.ws.rs.{Query,Path,Form,Header,Cookie,Matrix}Param': { returnsSource: 'text' },
  [`${CORE}.UriInfo.get{Query,Path}Parameters`]: sourceGetter('form'),
  [`{${CORE}.HttpHeaders,javax.ws.rs.container.ContainerRequestContext}.get{HeaderString,RequestHeader,RequestHeaders,Cookies,EntityStream}`]:
    sourceGetter('text'),
};
