import type { Site } from '../../model/span.ts';
import type * as Ir from '../ir.ts';
import type { RouteModel } from '../library/model.ts';
import type { Code, Value } from './values.ts';

export interface RouteTable {
  declared: { route: RouteModel; code: Code }[];
  /** For each router, where it is mounted. A prefix of its own has no parent. */
  mounts: Map<Value, Mount[]>;
}

export interface Mount {
  parent: Value | undefined;
  prefix: string;
  behindLogin?: boolean;
}

export interface FoundRoute {
  method: string;
  pattern: string;
  behindLogin: boolean;
  handler: Site & { symbol: string };
  node: Ir.Closure | Ir.Class;
}

const MAX_PREFIXES = 8;

export function mount(table: RouteTable, router: Value, where: Mount): void {
  table.mounts.set(router, [...(table.mounts.get(router) ?? []), where]);
}

/** Whether a middleware, decorator or annotation asks for a login, going by its name. */
export function asksForLogin(name: string): boolean {
  return /^(?!optional|skip|no|allow).*(?:auth(?!or$)|log(?:ged)?_?in|signed_?in|jwt|secured|permission|roles?_?(?:required|allowed)|require_?(?:user|admin)|admin_?required|current_?user|protect(?:ed)?$)/i.test(
    name,
  );
}

function joinPatterns(prefix: string, rest: string): string {
  const joined = rest === '' ? prefix : `${prefix.replace(/\/$/, '')}/${rest.replace(/^\//, '')}`;
  return joined.startsWith('/') ? joined : `/${joined}`;
}

function prefixesOf(table: RouteTable, router: Value | undefined, above: readonly Value[]): Mount[] {
  const mounts = router && !above.includes(router) ? (table.mounts.get(router) ?? []) : [];
  const own = mounts.find(({ parent }) => !parent);
  const placed = mounts.flatMap(({ parent, prefix, behindLogin }) =>
    parent && router
      ? prefixesOf(table, parent, [...above, router]).map((outer) => ({
          parent,
          prefix: joinPatterns(outer.prefix, prefix),
          behindLogin: behindLogin === true || outer.behindLogin === true,
        }))
      : [],
  );
  const places: Mount[] = placed.length > 0 ? placed.slice(0, MAX_PREFIXES) : [{ parent: undefined, prefix: '' }];
  return places.map((place) => ({
    ...place,
    prefix: joinPatterns(place.prefix, own?.prefix ?? ''),
    behindLogin: place.behindLogin === true || own?.behindLogin === true,
  }));
}

export function resolveRoutes(table: RouteTable): FoundRoute[] {
  const found = new Map<string, FoundRoute>();
  const isMounted = (router: Value | undefined) => router !== undefined && table.mounts.has(router);
  // A function that builds a router also runs on its own, where nothing mounts it.
  const mounted = new Set(table.declared.flatMap(({ route, code }) => (isMounted(route.router) ? [code.node] : [])));
  for (const { route, code } of table.declared) {
    const { node, symbol, scope } = code;
    if (mounted.has(node) && !isMounted(route.router)) continue;
    for (const { prefix, behindLogin } of prefixesOf(table, route.router, [])) {
      const pattern = joinPatterns(prefix, route.pattern);
      found.set(`${route.method} ${pattern} ${scope.path} ${node.start}`, {
        method: route.method.toUpperCase(),
        pattern,
        behindLogin: route.behindLogin === true || behindLogin === true,
        handler: { path: scope.path, start: node.start, end: node.end, symbol },
        node,
      });
    }
  }
  return [...found.values()];
}
