import type {
  Annotation,
  EntryRule,
  ParameterModel,
  ParameterView,
  RouteModel,
} from '../../../analysis/library/model.ts';
import { libraryBases, overridesOf } from '../../../analysis/solver/classes.ts';
import { itemsOf } from '../../../analysis/solver/containers.ts';
import { registerHandler } from '../../../analysis/solver/handlers.ts';
import { asksForLogin } from '../../../analysis/solver/routes.ts';
import { hasRole, SCALAR, stringIn, type Value } from '../../../analysis/solver/values.ts';
import { isTextType } from '../lower-types.ts';

const PLAIN_PATTERN = /^(?:[\w |+*[\]-]|\\[dw])+\}/;

export function annotationNamed(annotations: readonly Annotation[], pattern: RegExp): Annotation | undefined {
  return annotations.find(({ name }) => pattern.test(name));
}

/** The values of an element, which may be written alone or as an array. */
export function elementValues(annotation: Annotation | undefined, ...names: (string | undefined)[]): Value[] {
  const given = annotation?.args.filter(({ name }) => names.includes(name)) ?? [];
  return given.flatMap(({ value }) => (hasRole(value, 'list') ? itemsOf(value) : [value]));
}

/** The strings of the `value` element, or of the one that is its alias. */
export function stringsIn(annotation: Annotation | undefined, alias?: string): string[] {
  return elementValues(annotation, undefined, alias).flatMap((value) => stringIn(value) ?? []);
}

/** Each pattern of a method under each pattern of its class. */
export function nestedPatterns(outer: readonly string[], inner: readonly string[]): string[] {
  return (outer.length > 0 ? outer : ['']).flatMap((prefix) =>
    (inner.length > 0 ? inner : ['']).map((rest) => `/${prefix}${rest && '/'}${rest}`.replace(/\/{2,}/g, '/')),
  );
}

export function needsLogin(annotations: readonly Annotation[]): boolean {
  return annotations.some(
    (each) => asksForLogin(each.name) && !stringsIn(each).some((rule) => /permitAll|isAnonymous/.test(rule)),
  );
}

/** A path variable that every route limits to letters and digits, as `{id:[0-9]+}` does, can do no harm. */
export function matchedByRoute(parameter: ParameterView, routes: readonly RouteModel[]): ParameterModel | undefined {
  const annotation = annotationNamed(parameter.annotations, /^Path(?:Variable|Param)$/);
  const [name = parameter.node.name] = stringsIn(annotation, 'name');
  const limits = ({ pattern }: RouteModel) => PLAIN_PATTERN.test(pattern.split(`{${name}:`)[1] ?? '');
  return annotation && routes.every(limits) ? { value: SCALAR } : undefined;
}

/** A parameter that the framework fills from the request, and converts to its declared type. */
export function boundParameter({ node, type, annotations }: ParameterView): ParameterModel {
  const isEnum = hasRole(type, 'class') && libraryBases(type).includes('java.lang.Enum');
  const isParsed = annotationNamed(annotations, /^(?:DateTimeFormat|Pattern)$/) !== undefined;
  if (isEnum || isParsed) return { value: SCALAR };
  return { source: isTextType(node.type) ? 'text' : 'data', converted: true };
}

/** Lets a rule for annotated methods reach the classes that implement an annotated interface. */
export function throughOverrides(rule: EntryRule): EntryRule {
  return (view) => {
    const { run, node } = view;
    const handler = rule(view);
    if (!handler || node.body) return handler;
    const declared = run.functions.get(node);
    for (const { method } of declared ? overridesOf(run, declared, node.parameters.length) : []) {
      registerHandler(run, method, handler);
    }
    return undefined;
  };
}
