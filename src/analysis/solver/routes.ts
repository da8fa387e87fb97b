import { addTo } from '../../model/group-by.ts';
import type { Site } from '../../model/span.ts';
import type { RouteModel } from '../library/model.ts';
import { type Code, hasRole, type Value } from './values.ts';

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
  /** Every closure that serves it. */
  closures: Code[];
}

const MAX_PREFIXES = 8;
const MAX_NESTING = 16;

export function mount(table: RouteTable, router: Value, where: Mount): void {
  addTo(table.mounts, router, where);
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

function prefixesOf(
  table: RouteTable,
  router: Value | undefined,
  above: readonly Value[],
  limit = MAX_PREFIXES,
): Mount[] {
  const isNew = router && above.length < MAX_NESTING && !above.includes(router);
  const mounts = isNew ? (table.mounts.get(router) ?? []) : [];
  const own = mounts.find(({ parent }) => !parent);
  const places: Mount[] = [];
  for (const { parent, prefix, behindLogin } of mounts) {
    if (!parent || !router || places.length >= limit) continue;
    for (const outer of prefixesOf(table, parent, [...above, router], limit - places.length)) {
      places.push({
        parent,
        prefix: joinPatterns(outer.prefix, prefix),
        behindLogin: behindLogin === true || outer.behindLogin === true,
      });
    }
  }
  if (places.length === 0) places.push({ parent: undefined, prefix: '' });
  return places.map((place) => ({
    ...place,
    prefix: joinPatterns(place.prefix, own?.prefix ?? ''),
    behindLogin: place.behindLogin === true || own?.behindLogin === true,
  }));
}

/** The function that a wrapper such as `catchErrors(handler)` was made for, or else the function itself. */
function unwrapped(code: Code, depth = MAX_NESTING): Code {
  const [only, ...others] = code.scope.call && code.node.name === '' ? code.scope.variables.values() : [];
  const isWrapper = hasRole(only?.value, 'function') && others.every(({ value }) => !hasRole(value, 'function'));
  const inner = isWrapper && only?.value?.kind === 'thing' ? only.value.code : undefined;
  return inner && inner.scope !== code.scope && depth > 0 ? unwrapped(inner, depth - 1) : code;
}

export function resolveRoutes(table: RouteTable): FoundRoute[] {
  const found = new Map<string, FoundRoute>();
  const isMounted = (router: Value | undefined) => router !== undefined && table.mounts.has(router);
  // A function that builds a router also runs on its own, where nothing mounts it.
  const mounted = new Set(
    table.declared.flatMap(({ route, code }) => (isMounted(route.router) ? [unwrapped(code).node] : [])),
  );
  for (const { route, code } of table.declared) {
    const { node, symbol, scope } = unwrapped(code);
    if (mounted.has(node) && !isMounted(route.router)) continue;
    for (const { prefix, behindLogin } of prefixesOf(table, route.router, [])) {
      const pattern = joinPatterns(prefix, route.pattern);
      const key = `${route.method} ${pattern} ${scope.path} ${node.start}`;
      found.set(key, {
        method: route.method.toUpperCase(),
        pattern,
        behindLogin: route.behindLogin === true || behindLogin === true,
        handler: { path: scope.path, start: node.start, end: node.end, symbol },
        closures: [...(found.get(key)?.closures ?? []), code],
      });
    }
  }
  return [...found.values()];
}
