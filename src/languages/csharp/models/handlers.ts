import type {
  Annotation,
  EntryRule,
  FunctionView,
  Handler,
  Models,
  RouteModel,
} from '../../../analysis/library/model.ts';
import { stringAt } from '../../../analysis/library/operands.ts';
import { lastName } from '../../../analysis/library/settings/surroundings.ts';
import { readSource } from '../../../analysis/solver/members.ts';
import { constantOf, hasRole, stringIn, type Thing, unknownWith } from '../../../analysis/solver/values.ts';
import { BOUND_PROPERTY } from '../lower-classes.ts';
import { CONSTRUCTOR, PUBLIC } from '../lower-methods.ts';
import { nameOfType, TEXT_TYPE } from '../lower-types.ts';
import { boundParameter } from './binding.ts';
import { CLASSIC_CONTROLLER, PAGE_MODEL, REPLIES } from './results.ts';

const VERB = /^Http(Get|Post|Put|Patch|Delete|Head|Options)$/;
const PAGE_HANDLER = /^On(Get|Post|Put|Patch|Delete)/;
/** Public methods that the framework itself calls. */
const HOOK = /^(?:On(?:Action|Result|Auth|Exception)\w*|Dispose|ToString|Initialize)$/;

const has = (annotations: readonly Annotation[], name: string) => annotations.some((each) => each.name === name);

function templatesIn(annotations: readonly Annotation[], names: RegExp): string[] {
  return annotations.flatMap(({ name, args: [first] }) =>
    names.test(name) && (first?.name ?? 'template') === 'template' ? (stringIn(first?.value) ?? []) : [],
  );
}

/** The attributes that a class inherits from the program's other classes. */
function inheritedAttributes(type: Thing): Annotation[] {
  const base = type.parents?.find((parent) => hasRole(parent, 'class'));
  if (base?.code?.node.op !== 'class') return [];
  const own = (base.code.node.annotations ?? []).flatMap((node): Annotation[] => {
    if (node.op !== 'call') return [];
    const args = node.args.flatMap(({ name, value }) =>
      value.op === 'constant' ? { name, value: constantOf(value.value), at: value } : [],
    );
    return [{ api: undefined, name: lastName(node.callee), receiver: undefined, args }];
  });
  return own.length > 0 ? own : inheritedAttributes(base);
}

function actionRoutes(view: FunctionView, className: string, outer: readonly Annotation[]): RouteModel[] {
  const { annotations, node } = view;
  const controller = className.replace(/Controller$/, '');
  const [action = node.name.replace(/Async$/, '')] = templatesIn(annotations, /^ActionName$/);
  const prefixes = templatesIn(outer, /^Route(?:Prefix)?$/);
  const all = [...annotations, ...outer];
  const behindLogin = has(all, 'Authorize') && !has(all, 'AllowAnonymous');
  const verbs = annotations.filter(({ name }) => VERB.test(name));
  return (verbs.length > 0 ? verbs : [undefined]).flatMap((verb) => {
    const own = templatesIn(verb ? [verb] : [], VERB);
    const templates = own.length > 0 ? own : templatesIn(annotations, /^Route$/);
    const unrouted = prefixes.length > 0 ? '' : '[controller]/[action]';
    const patterns = (templates.length > 0 ? templates : [unrouted]).flatMap((template) =>
      /^~?\//.test(template) || prefixes.length === 0
        ? template.replace(/^~/, '')
        : prefixes.map((prefix) => `${prefix}/${template}`),
    );
    return patterns.map((pattern) => ({
      method: verb?.name.slice('Http'.length) ?? 'ANY',
      pattern: pattern.replace(/\/$/, '').replaceAll('[controller]', controller).replaceAll('[action]', action),
      behindLogin,
    }));
  });
}

function handlerFor({ run, path, node }: FunctionView, routes: RouteModel[], returns?: string): Handler {
  const binder = { run, path, patterns: routes.map(({ pattern }) => pattern), injects: false };
  return { parameters: node.parameters.map((each) => boundParameter(binder, each)), routes, returns };
}

function isExposed({ node, annotations }: FunctionView): boolean {
  const isMethod = node.body !== undefined && node.receiver !== undefined && node.name !== CONSTRUCTOR;
  return isMethod && has(annotations, PUBLIC) && !has(annotations, 'NonAction') && !HOOK.test(node.name);
}

export const controllerAction: EntryRule = (view) => {
  const owner = isExposed(view) ? view.owner() : undefined;
  if (!owner) return undefined;
  const inherits = owner.libraryBases.some((base) => /Controller(?:Base)?$/.test(base));
  const isRouted = view.annotations.some(({ name }) => VERB.test(name) || name === 'Route');
  if (!inherits && !isRouted && !has(owner.annotations, 'ApiController')) return undefined;
  const produces = templatesIn([...view.annotations, ...owner.annotations], /^Produces$/);
  const isMarkup = owner.libraryBases.includes(CLASSIC_CONTROLLER) || produces.includes('text/html');
  const inherited = inheritedAttributes(owner.value).filter(({ name }) => !has(owner.annotations, name));
  const isText = nameOfType(view.node.returns) === TEXT_TYPE;
  return handlerFor(
    view,
    actionRoutes(view, owner.name, [...owner.annotations, ...inherited]),
    isMarkup && isText ? REPLIES.html : REPLIES.data,
  );
};

export const pageHandler: EntryRule = (view) => {
  const method = PAGE_HANDLER.exec(view.node.name)?.[1];
  const owner = method && isExposed(view) ? view.owner() : undefined;
  if (!method || !owner?.libraryBases.includes(PAGE_MODEL)) return undefined;
  const pattern = view.path
    .replace(/^(?:.*\/)?Areas\/([^/]+)\/Pages\/|^(?:.*\/)?Pages\//, '/$1/')
    .replace(/(?:\/Index)?(?:\.cshtml)?\.cs$/, '');
  return handlerFor(view, [
    { method, pattern: pattern.replace('//', '/'), behindLogin: has(owner.annotations, 'Authorize') },
  ]);
};

/** A method that a client calls by name: of a SignalR hub, or of a web service. */
export const remoteMethod: EntryRule = (view) => {
  const isService = has(view.annotations, 'WebMethod') || has(view.annotations, 'JSInvokable');
  const isHub =
    isExposed(view) &&
    !view.node.name.startsWith('On') &&
    view.owner()?.libraryBases.some((base) => base.endsWith('.Hub'));
  return isService || isHub ? handlerFor(view, [], REPLIES.data) : undefined;
};

/** An event handler of a Web Forms page, or the method of an `.ashx` handler. Both read the request themselves. */
export const classicHandler: EntryRule = ({ node, path }) => {
  const page = /([^/]+\.as[ph]x)\.cs$/.exec(path)?.[1];
  const isEvent = node.parameters.length === 2 && nameOfType(node.parameters[1]?.type).endsWith('EventArgs');
  if (!page || (!isEvent && node.name !== 'ProcessRequest')) return undefined;
  return { parameters: [], routes: [{ method: isEvent && node.name !== 'Page_Load' ? 'POST' : 'ANY', pattern: page }] };
};

export const handlers: Models = {
  [BOUND_PROPERTY]: {
    evaluate: (call) =>
      unknownWith(readSource(call.run, 'text', call.at, `${call.run.scope.path}.${stringAt(call, 0)}`)),
  },
  'Microsoft.{AspNetCore,AspNet}.SignalR.Hub': {},
};
