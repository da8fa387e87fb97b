import { HAZARD, PATH } from '../../../analysis/hazards.ts';
import type {
  Annotation,
  EntryRule,
  LibraryCall,
  Models,
  ParameterModel,
  ParameterView,
  SinkModel,
} from '../../../analysis/library/model.ts';
import { optionOf, valueAt } from '../../../analysis/library/operands.ts';
import { pathSink } from '../../../analysis/library/paths.ts';
import { CONTENT_TYPE, headerIn, headerSet, htmlBody } from '../../../analysis/library/responses.ts';
import {
  CORS_HEADER,
  cookieSinks,
  namedSwitch,
  PASSWORD_HASHER,
  responseLeaks,
} from '../../../analysis/library/settings/index.ts';
import { widerWords } from '../../../analysis/library/settings/surroundings.ts';
import { savesUpload } from '../../../analysis/library/uploads.ts';
import { itemsOf, stored } from '../../../analysis/solver/containers.ts';
import { hasRole, primitiveIn, SCALAR, stringIn, UNKNOWN, type Value } from '../../../analysis/solver/values.ts';
import { HEADER, INPUT, OWN_ADDRESS, wholeInput } from './framework-requests.ts';
import { requestText } from './request.ts';

const HTTP = 'Symfony.Component.HttpFoundation';
const CONTROLLER = 'Symfony.Bundle.FrameworkBundle.Controller';
const NUMERIC = /^(?:\\d|\[0-9\])[+*{]/;

export function stringsIn(value: Value | undefined): string[] {
  return (hasRole(value, 'list') ? itemsOf(value) : [value]).flatMap((each) => stringIn(each) ?? []);
}

/** A parameter that a `{name}` in the route fills: with text, or with the object that the text identifies. */
export function routeParameter({ node }: Pick<ParameterView, 'node'>): ParameterModel | undefined {
  return node.type ? undefined : { source: 'text' };
}

function parameterOf(
  view: ParameterView,
  pattern: string,
  requirements: Value | undefined,
): ParameterModel | undefined {
  const name = view.node.name.slice(1);
  if (view.annotations.some((each) => /\bMap(?:Query|Request)/.test(each.name)))
    return { source: 'text', converted: true };
  const placeholder = new RegExp(String.raw`\{!?${name}(?:<([^>]*)>)?[?:}]`).exec(pattern);
  if (!placeholder) return undefined;
  const required = placeholder[1] ?? stringIn(hasRole(requirements, 'map') ? stored(requirements, name) : undefined);
  return NUMERIC.test(required ?? '') ? { value: SCALAR } : routeParameter(view);
}

export const symfonyAction: EntryRule = (view) => {
  const { run, annotations } = view;
  const isRoute = ({ name }: Annotation) => name.endsWith('\\Route');
  const own = annotations.filter(isRoute);
  if (own.length === 0 && view.node.name !== '__invoke') return undefined;
  const outer = view.owner()?.annotations ?? [];
  const shared = outer.find(isRoute);
  const pathOf = (route: Annotation | undefined) =>
    (route && stringIn(optionOf({ run, args: route.args }, 'path') ?? route.args.find(({ name }) => !name)?.value)) ??
    '';
  const declared = own.length > 0 ? own : shared ? [shared] : [];
  const behindLogin = [...annotations, ...outer].some(({ name }) => /\\(?:IsGranted|Security)$/.test(name));
  const routes = declared.flatMap((route) => {
    const methods = stringsIn(optionOf({ run, args: route.args }, 'methods'));
    const pattern = (route === shared ? '' : pathOf(shared)) + pathOf(route);
    return (methods.length > 0 ? methods : ['ANY']).map((method) => ({ method, pattern, behindLogin }));
  });
  const [first] = declared;
  if (!first) return undefined;
  const patterns = routes.map(({ pattern }) => pattern).join();
  const requirements = optionOf({ run, args: first.args }, 'requirements');
  return { routes, parameters: view.parameters().map((each) => parameterOf(each, patterns, requirements)) };
};

const typeInHeaders = (call: LibraryCall) => headerIn(call, CONTENT_TYPE);
export const RESPONSE_BODY: readonly SinkModel[] = [
  { weakness: 'xss', at: htmlBody('html', typeInHeaders), convention: { framework: 'php' } },
  ...responseLeaks([0, 'content']),
  CORS_HEADER,
];
export const REDIRECT: SinkModel = { weakness: 'open-redirect', at: [0, 'url'], convention: { framework: 'php' } };
export const CSRF_SWITCH = namedSwitch(/^csrf_protection$/, 'csrf-disabled', [false]);

const COOKIE = cookieSinks({
  name: [0, 'name'],
  value: [1, 'value'],
  // Both flags are on unless they are turned off.
  secure: (call) => (primitiveIn(valueAt(call, 5, 'secure')) === false ? valueAt(call, 5, 'secure') : UNKNOWN),
  httpOnly: (call) => valueAt(call, 6, 'httpOnly') ?? UNKNOWN,
});

export const symfony: Models = {
  [`${HTTP}.Request.{$query,$request,$cookies}`]: { type: `${HTTP}.InputBag` },
  [`${HTTP}.Request.getPayload`]: { returns: `${HTTP}.InputBag` },
  [`${HTTP}.InputBag.{get,getString,all}`]: INPUT,
  [`${HTTP}.InputBag.{getInt,getBoolean,getDigits,getAlnum,getAlpha,getEnum,has,count}`]: { scalar: true },
  [`${HTTP}.Request.get`]: INPUT,
  [`${HTTP}.Request.{getContent,toArray}`]: { evaluate: (call) => wholeInput(call) },
  [`${HTTP}.Request.$headers.{get,all}`]: HEADER,
  [`${HTTP}.Request.{getUri,getRequestUri,getPathInfo,getQueryString}`]: OWN_ADDRESS,
  [`${HTTP}.Request.$files.get`]: { returns: `${HTTP}.File.UploadedFile` },
  [`${HTTP}.Request.createFromGlobals`]: { returns: `${HTTP}.Request` },
  [`${HTTP}.RequestStack.{getCurrentRequest,getMainRequest,getMasterRequest}`]: { returns: `${HTTP}.Request` },
  [`${HTTP}.File.UploadedFile.{getClientOriginalName,getClientOriginalExtension,getClientMimeType}`]: {
    evaluate: (call) => requestText(call, undefined, PATH | HAZARD.pathUnresolved | HAZARD.newline),
  },
  '*.{getRealPath,getPathname,getSize,hashName,guessExtension,storePublicly}': { passes: [] },
  [`${HTTP}.File.UploadedFile.move`]: {
    sinks: [
      pathSink(0),
      { ...savesUpload([1, 'name']), when: (call) => !/\b(?:validat|is valid)/.test(widerWords(call)) },
    ],
  },

  [`${HTTP}.Response`]: { returns: `${HTTP}.Response`, sinks: RESPONSE_BODY },
  [`${HTTP}.Response.setContent`]: { returns: 'receiver', sinks: RESPONSE_BODY },
  [`${HTTP}.Response.$headers.set`]: { sinks: [CORS_HEADER, { ...REDIRECT, at: headerSet('location') }] },
  [`${HTTP}.JsonResponse`]: { returns: `${HTTP}.Response`, sinks: responseLeaks([0, 'data']) },
  [`${HTTP}.RedirectResponse`]: { returns: `${HTTP}.Response`, sinks: [REDIRECT] },
  [`${HTTP}.BinaryFileResponse`]: { returns: `${HTTP}.Response`, sinks: [pathSink(0, 'file')] },
  [`${HTTP}.{Cookie,Cookie.create}`]: { sinks: COOKIE },

  [`${CONTROLLER}.AbstractController.redirect`]: { sinks: [REDIRECT] },
  [`${CONTROLLER}.AbstractController.file`]: { sinks: [pathSink(0, 'file')] },
  [`${CONTROLLER}.AbstractController.json`]: { sinks: responseLeaks([0, 'data']) },
  [`${CONTROLLER}.AbstractController.{generateUrl,redirectToRoute,render,renderView,createForm}`]: { passes: [] },
  [`${CONTROLLER}.Controller`]: { like: `${CONTROLLER}.AbstractController` },
  'Symfony.Component.Filesystem.Filesystem.{remove,dumpFile,appendToFile,mkdir,readFile}': { sinks: [pathSink(0)] },
  'Symfony.Component.Filesystem.Filesystem.{copy,rename}': { sinks: [pathSink(0), pathSink(1)] },
  'Symfony.Component.PasswordHasher.Hasher.UserPasswordHasherInterface.hashPassword': { sinks: PASSWORD_HASHER },
};
