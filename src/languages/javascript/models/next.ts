import type * as Ir from '../../../analysis/ir.ts';
import type { EntryRule, FunctionView, Handler, LibraryCall, Models } from '../../../analysis/library/model.ts';
import { optionOf } from '../../../analysis/library/operands.ts';
import { CONTENT_TYPE, headerIn, htmlBody } from '../../../analysis/library/responses.ts';
import { readCell } from '../../../analysis/solver/members.ts';
import { UNKNOWN } from '../../../analysis/solver/values.ts';
import { declaredRange } from '../manifests.ts';
import { EXPRESS_HANDLER } from './express.ts';
import { COOKIE, LEAKS } from './responses.ts';

/** The Fetch API's request as a server gets it. One that a program makes, to send, holds nothing from outside. */
export const FETCH_REQUEST = 'next/server.NextRequest';
/** The request's own address. Its host is the server's. */
export const OWN_URL = 'next/server.NextURL';
const CONTEXT = 'next.GetServerSidePropsContext';
const METHODS = ['GET', 'POST', 'PUT', 'PATCH', 'DELETE', 'HEAD', 'OPTIONS'];
const FILE = /(?:^|\/)(app|pages)((?:\/[^/]+)*?)\/([^/]+)\.[jt]sx?$/;

function isExportedAs({ run, path, node }: FunctionView, name: string): boolean {
  const cell = run.files.get(path)?.scope.variables.get(name);
  const value = cell && readCell(run, cell);
  return value?.kind === 'thing' && value.code?.node === node;
}

function startsWithDirective(body: Ir.Node | undefined): boolean {
  if (body?.op === 'block') return startsWithDirective(body.body[0]);
  return body?.op === 'constant' && body.value === 'use server';
}

/** Anyone can call a server action, with any arguments. */
function isServerAction({ run, path, node }: FunctionView): boolean {
  const module = run.program.modules.get(path);
  const isExported = startsWithDirective(module?.body) && module?.declares?.includes(node.name) === true;
  return isExported || startsWithDirective(node.body);
}

function byFileName(view: FunctionView): Handler | undefined {
  const [, router, folders = '', file] = FILE.exec(view.path) ?? [];
  // A folder in brackets groups routes and is no part of their address.
  const pattern = `${folders}${router === 'pages' && file !== 'index' ? `/${file}` : ''}`.replace(/\/\([^/]*\)/g, '');
  const routes = (...methods: string[]) => methods.map((method) => ({ method, pattern }));
  const methods = router === 'app' && file === 'route' ? METHODS.filter((name) => isExportedAs(view, name)) : [];
  if (methods.length > 0)
    return { parameters: [{ type: FETCH_REQUEST }, { type: CONTEXT }], routes: routes(...methods) };
  if (router === 'pages' && isExportedAs(view, 'getServerSideProps')) {
    return { parameters: [{ type: CONTEXT }], routes: routes('GET') };
  }
  if (!router || !isExportedAs(view, 'default') || !declaredRange(view.run.program, view.path, 'next'))
    return undefined;
  if (router === 'pages') return pattern.startsWith('/api') ? { ...EXPRESS_HANDLER, routes: routes('ANY') } : undefined;
  return file === 'page' ? { parameters: [{ type: CONTEXT }], routes: routes('GET') } : undefined;
}

export const nextHandler: EntryRule = (view) => {
  if (isServerAction(view)) return { parameters: view.node.parameters.map(() => ({ source: 'form' })) };
  const isMiddleware = /(?:^|\/)(?:middleware|proxy)\.[jt]s$/.test(view.path) && view.run.libraries.has('next/server');
  return isMiddleware && isExportedAs(view, 'middleware')
    ? { parameters: [{ type: FETCH_REQUEST }] }
    : byFileName(view);
};

function declaredType(call: LibraryCall) {
  const value = optionOf(call, 'headers') ?? UNKNOWN;
  return headerIn({ run: call.run, args: [{ value, at: call.at }] }, CONTENT_TYPE);
}

export const next: Models = {
  'next.NextApiRequest': { like: 'express.Request' },
  'next.NextApiResponse': { like: 'express.Response' },
  [`${CONTEXT}.{params,query,searchParams}`]: { source: 'form' },
  [`${CONTEXT}.req`]: { type: 'express.Request' },
  [`${CONTEXT}.res`]: { type: 'express.Response' },

  [`${FETCH_REQUEST}.{url,nextUrl}`]: { type: OWN_URL },
  [`${OWN_URL}.clone`]: { returns: OWN_URL },
  [`${OWN_URL}.{searchParams,search}`]: { source: 'text' },
  [`${FETCH_REQUEST}.{headers,cookies}`]: { source: 'form' },
  [`${FETCH_REQUEST}.json`]: { returnsSource: 'data' },
  [`{${FETCH_REQUEST}.{text,formData},next/headers.headers}`]: { returnsSource: 'text' },
  'next/headers.cookies': { returns: 'next/headers.Cookies' },
  'next/headers.Cookies.get': { returnsSource: 'text' },

  'globalThis.Response': {
    returns: 'globalThis.Response',
    sinks: [{ weakness: 'xss', at: htmlBody('text', declaredType) }, ...LEAKS],
  },
  'next/server.NextResponse': { like: 'globalThis.Response' },
  'globalThis.Response.json': { returns: 'globalThis.Response', sinks: LEAKS },
  'globalThis.Response.next': { returns: 'globalThis.Response' },
  '{globalThis.Response.redirect,next/navigation.{redirect,permanentRedirect}}': {
    returns: 'globalThis.Response',
    sinks: [{ weakness: 'open-redirect', at: [0] }],
  },
  'next/navigation.{redirect,permanentRedirect,notFound}': { aborts: true },
  'next/server.NextResponse.rewrite': { sinks: [{ weakness: 'ssrf', at: [0] }] },
  '{globalThis.Response.cookies,next/headers.Cookies}.set': { sinks: COOKIE },
};
