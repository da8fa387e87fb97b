import type {
  Annotation,
  EntryRule,
  FunctionView,
  ParameterModel,
  ParameterView,
} from '../../../analysis/library/model.ts';
import { hasRole, stringIn, type Value } from '../../../analysis/solver/values.ts';
import { INTERNAL_ERROR } from '../lower-statements.ts';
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
import { REPLIES } from './spring.ts';

const MAPPING = /^(?:Get|Post|Put|Patch|Delete|Request)Mapping$/;
const FROM_REQUEST =
  /^(?:Request(?:Param|Body|Header|Part)|PathVariable|CookieValue|MatrixVariable|ModelAttribute|Argument|Payload)$/;
/** Annotations that say nothing of where a value comes from. */
const DESCRIBES =
  /^(?:Valid|Validated|Nullable|NonNull|Not[A-Z]\w+|Size|Pattern|Email|Parameter|ApiParam|ParameterObject)$/;

function parameterModel(parameter: ParameterView): ParameterModel | undefined {
  const { node, type, annotations } = parameter;
  if (annotationNamed(annotations, FROM_REQUEST)) return boundParameter(parameter);
  if (!annotations.every(({ name }) => DESCRIBES.test(name))) return undefined;
  // Spring binds plain values and the program's own beans without being asked.
  const isUpload =
    node.type?.op === 'name' && /^(?:MultipartFile|HttpEntity|RequestEntity|InputStream|Reader)$/.test(node.type.name);
  const isContainer = !node.type && !/model|map/i.test(node.name);
  return isTextType(node.type) || hasRole(type, 'class') || isUpload || isContainer
    ? boundParameter(parameter)
    : undefined;
}

function methodsOf(mapping: Annotation): string[] {
  if (mapping.name !== 'RequestMapping') return [mapping.name.replace('Mapping', '')];
  const methods = elementValues(mapping, 'method').flatMap((value) =>
    value.kind === 'thing' ? (value.api?.member ?? []) : [],
  );
  return methods.length > 0 ? methods : ['ANY'];
}

function replyOf({ node }: FunctionView, annotations: readonly Annotation[], produces: Value[]): string | undefined {
  const isEntity = node.returns?.op === 'name' && node.returns.name === 'ResponseEntity';
  const isText = isTextType(node.returns);
  // An interface leaves `@RestController` to the class that implements it.
  if (!isEntity && node.body && !annotationNamed(annotations, /^(?:ResponseBody|RestController\w*)$/)) {
    return isText ? REPLIES.view : undefined;
  }
  // With no media type of its own, text goes out as whatever the browser asks for.
  const isMarkup = produces.length === 0 || produces.some((type) => stringIn(type)?.includes('html'));
  return isMarkup && (isText || isEntity) ? REPLIES.html : REPLIES.data;
}

export const springHandler: EntryRule = (view) => {
  const mapping = annotationNamed(view.annotations, MAPPING);
  const isErrorHandler = annotationNamed(view.annotations, /^ExceptionHandler$/) !== undefined;
  const owner = mapping || isErrorHandler ? view.owner() : undefined;
  if (!owner || annotationNamed(owner.annotations, /^FeignClient$/)) return undefined;
  const annotations = [...view.annotations, ...owner.annotations];
  const outer = annotationNamed(owner.annotations, MAPPING);
  const own = elementValues(mapping, 'produces');
  const returns = replyOf(view, annotations, own.length > 0 ? own : elementValues(outer, 'produces'));
  if (!mapping) return { parameters: view.parameters().map(errorParameter), returns };

  const behindLogin = needsLogin(annotations);
  const routes = nestedPatterns(stringsIn(outer, 'path'), stringsIn(mapping, 'path')).flatMap((pattern) =>
    methodsOf(mapping).map((method) => ({ method, pattern, behindLogin })),
  );
  return {
    parameters: view.parameters().map((each) => matchedByRoute(each, routes) ?? parameterModel(each)),
    routes,
    returns,
  };
};

function errorParameter({ node: { type } }: ParameterView): ParameterModel | undefined {
  return type?.op === 'name' && INTERNAL_ERROR.test(type.name) ? { source: 'error' } : undefined;
}
