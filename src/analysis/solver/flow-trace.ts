import { contains, type Site } from '../../model/span.ts';
import type { HoleDetail } from './readings.ts';
import type { Run } from './run.ts';
import { history, type Position } from './taint.ts';

const MAX_STEPS = 24;

function callers(position: Position): Position[] {
  return position.caller ? [...callers(position.caller), position.caller] : [];
}

/** The places that a dangerous value passed through, from its source to the last one before the sink. */
export function traceFlow(run: Run, { taint, outer }: HoleDetail, hazards: number, sink: Position): Site[] {
  const steps = [...(taint ? history(taint, hazards, run.state.known) : []), ...outer];
  const sites: Site[] = [];
  let entered: Position[] | undefined;
  for (const position of [...steps.flatMap(({ at }) => at ?? []), sink]) {
    const stack = callers(position);
    const calls = entered ? stack.filter((call) => !entered?.includes(call)) : [];
    entered = stack;
    for (const { path, start, end } of position === sink ? calls : [...calls, position]) {
      const site = { path, start, end };
      const last = sites.at(-1);
      // `request.args` and then `request.args["q"]` is one read.
      const widensLast = last?.path === path && contains(site, last) && (sites.length > 1 || last.start === start);
      if (last && widensLast) sites[sites.length - 1] = site;
      else sites.push(site);
    }
  }
  return sites.length > MAX_STEPS ? [...sites.slice(0, MAX_STEPS / 2), ...sites.slice(-MAX_STEPS / 2)] : sites;
}
