import type { Solution } from '../analysis/solve.ts';
import type { SinkRecord } from '../analysis/solver/sinks.ts';
import type { Route } from '../model/finding.ts';
import type { Places } from './places.ts';

/** The routes that were found, and for a sink the one by which it was reached. */
export function indexRoutes(solutions: readonly Solution[], places: Places) {
  const routes: Route[] = [];
  const byHandler = new Map<object, Route>();
  for (const { closures, handler, ...rest } of solutions.flatMap((solution) => solution.routes)) {
    const route = {
      ...rest,
      handler: { path: handler.path, line: places.place(handler).line, symbol: handler.symbol },
    };
    routes.push(route);
    for (const key of closures.flatMap((code) => [code, code.node])) {
      // Of several routes to one handler, one without a login counts.
      const earlier = byHandler.get(key);
      if (!earlier || (earlier.behindLogin && !route.behindLogin)) byHandler.set(key, route);
    }
  }
  const routeOf = ({ handler }: SinkRecord) => handler && (byHandler.get(handler) ?? byHandler.get(handler.node));
  return { routes, routeOf };
}
