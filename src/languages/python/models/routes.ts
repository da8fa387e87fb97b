import type * as Ir from '../../../analysis/ir.ts';
import { isLike } from '../../../analysis/library/api-graph.ts';
import type { FunctionView, Handler, ParameterModel, RouteModel } from '../../../analysis/library/model.ts';
import { lastName } from '../../../analysis/library/settings/surroundings.ts';
import { libraryBases } from '../../../analysis/solver/classes.ts';
import { itemsOf } from '../../../analysis/solver/containers.ts';
import { registerHandler } from '../../../analysis/solver/handlers.ts';
import { ownMember } from '../../../analysis/solver/members.ts';
import { asksForLogin } from '../../../analysis/solver/routes.ts';
import type { Run } from '../../../analysis/solver/run.ts';
import { hasRole, SCALAR, stringIn, type Value } from '../../../analysis/solver/values.ts';

export const HTTP_METHODS = ['get', 'post', 'put', 'patch', 'delete'];

const PARSED_TYPE = /^(?:int|float|bool|UUID\d?|IPv(?:4|6|Any)Address)$/;
const CHECKED = /^(?:int|float|uuid|slug|any)(?:\b|_)/;

/** A regular expression that admits only words and numbers. */
export function matchesWordsOnly(expression: string): boolean {
  return /^(?:(?:\\[dw]|\[(?:[-\w]|\\[-dw])+\])[+*]?(?:\{[\d,]+\})?)+$/.test(expression);
}

/** Rewrites a regular expression's groups as `<converter:name>`. A group without a name is called by its number. */
export function asPathPattern(pattern: string): string {
  let count = 0;
  return pattern
    .replace(/^\^|\$$/g, '')
    .replace(/\((?:\?P<(\w+)>|(?!\?))([^()]*)\)/g, (_, name: string | undefined, body: string) => {
      count++;
      return `<${matchesWordsOnly(body) ? 'slug:' : ''}${name ?? count}>`;
    });
}

/** Flask-Pydantic's `@validate()` fills the models that a view takes, and holds its other parameters to their types. */
export function validatedParameter({ annotations = [] }: Ir.Closure, { name, type }: Ir.Parameter) {
  if (!type || !annotations.some((each) => decoratorName(each) === 'validate')) return undefined;
  if (/^(?:body|query|form)$/.test(name)) return { source: 'data', converted: true } as const;
  return PARSED_TYPE.test(lastName(type)) ? { value: SCALAR } : undefined;
}

/** The parameters of a view, from `<converter:name>` in its patterns. The first `skipped` are not from the path. */
export function patternParameters(
  node: Ir.Closure,
  patterns: readonly string[],
  skipped = 0,
): (ParameterModel | undefined)[] {
  const found = patterns.flatMap((pattern) => [...pattern.matchAll(/<(?:([^:<>]+):)?(\w+)(?::(\w+))?>/g)]);
  const groups = found.map(([, before, name, after]) =>
    // Bottle and Sanic write the converter after the name.
    before && CHECKED.test(name ?? '') && !CHECKED.test(before)
      ? { name: before, isChecked: true }
      : { name, written: before, isChecked: CHECKED.test(before ?? after ?? '') },
  );
  return node.parameters.slice(skipped).map((parameter, index) => {
    const { name, rest } = parameter;
    const validated = validatedParameter(node, parameter);
    if (validated) return validated;
    const own = groups.filter(
      (group) => rest === 'map' || group.name === name || group.written === name || group.name === String(index + 1),
    );
    if (own.length === 0) return undefined;
    if (own.every(({ isChecked }) => isChecked)) return rest ? undefined : { value: SCALAR };
    return { source: rest === 'map' ? 'form' : 'text' };
  });
}

export function methodsIn(value: Value | undefined): string[] {
  return hasRole(value, 'list')
    ? itemsOf(value).flatMap((method) => stringIn(method) ?? [])
    : [stringIn(value) ?? 'GET'];
}

export function decoratorName(decorator: Ir.Node): string {
  return lastName(decorator.op === 'call' ? decorator.callee : decorator);
}

function needsLogin({ annotations = [] }: Ir.Closure | Ir.Class): boolean {
  return annotations.some(
    (decorator) => decoratorName(decorator) === 'authenticated' || asksForLogin(decoratorName(decorator)),
  );
}

/** Whether a file imports a library at its top level. */
export function imports({ run, path }: FunctionView, library: RegExp): boolean {
  return (run.program.modules.get(path)?.body.body ?? []).some((statement) => {
    const value = statement.op === 'assign' ? statement.value : statement;
    const module = value.op === 'field' ? value.object : value;
    return module.op === 'import' && library.test(module.module);
  });
}

/** Whether a class of the program takes after a modelled one. */
export function inherits(run: Run, type: Value | undefined, base: string): boolean {
  return type?.kind === 'thing' && libraryBases(type).some((name) => isLike(run.apis.find(name), base));
}

/** Whether a function is one of these methods of a class that takes after a modelled one. */
export function isMethodOf(view: FunctionView, base: string, names: readonly string[] = HTTP_METHODS): boolean {
  return names.includes(view.node.name) && inherits(view.run, view.owner()?.value, base);
}

export interface ViewRegistration extends Omit<Handler, 'parameters' | 'routes'> {
  router?: Value | undefined;
  patterns: readonly string[];
  /** What the framework passes before the parts of the path. */
  leading?: readonly ParameterModel[];
  /** The HTTP methods of a view that is a function. */
  methods?: readonly string[];
}

function registerFunction(run: Run, view: Value | undefined, how: ViewRegistration, isGuarded = false): void {
  const node = view?.kind === 'thing' ? view.code?.node : undefined;
  if (!view || node?.op !== 'closure') return;
  const { router, patterns, leading = [], methods = ['ANY'], ...handler } = how;
  const behindLogin = isGuarded || needsLogin(node);
  const routes = patterns.flatMap((pattern) =>
    methods.map((method): RouteModel => ({ router, method, pattern, behindLogin })),
  );
  const parameters = [...leading, ...patternParameters(node, patterns, leading.length)];
  registerHandler(run, view, { ...handler, parameters, routes });
}

/** Declares the routes of a function, or of a class with a member for each HTTP method. Gives the functions. */
export function registerView(
  run: Run,
  view: Value | undefined,
  how: ViewRegistration,
  members: Record<string, string> = Object.fromEntries(HTTP_METHODS.map((name) => [name, name])),
): Value[] {
  if (!hasRole(view, 'class')) {
    registerFunction(run, view, how);
    return view ? [view] : [];
  }
  const type = view.code?.node;
  const isGuarded =
    type?.op === 'class' &&
    (needsLogin(type) || type.bases.some((base) => /^(?:Login|Permission)Required/.test(lastName(base))));
  return Object.entries(members).flatMap(([name, method]) => {
    const member = ownMember(run, view, name);
    registerFunction(run, member, { ...how, methods: [method] }, isGuarded);
    return member ?? [];
  });
}
