import { type Invocation, invoke } from './calls.ts';
import { containedTaint, taintIn } from './containers.ts';
import { inputTaint } from './following.ts';
import type { Run } from './run.ts';
import { type Mark, markOf } from './state.ts';
import { copyOf, type Summary } from './summaries.ts';
import { deriveTaint, liveHazards } from './taint.ts';
import { type Thing, UNKNOWN, type Value, withTaint } from './values.ts';

/** While a function has few shapes, its short constant arguments count, for they may pick its branches. */
const MAX_EXACT_SHAPES = 16;
const MAX_EXACT_LENGTH = 40;
/** Past this many steps an entry takes a remembered result even from a call that had effects. */
const MAX_REPEATED_STEPS = 20_000;

function shapeOf(run: Run, value: Value | undefined, isExact: boolean): string {
  if (!value) return '';
  if (value.kind === 'constant') {
    const text = String(value.value);
    return typeof value.value !== 'string' || (isExact && text.length <= MAX_EXACT_LENGTH) ? `=${text}` : 'text';
  }
  const hazards = liveHazards(taintIn(run, value), run.state.known);
  if (value.kind !== 'thing') return `${value.kind}${hazards}`;
  const [type] = value.parents ?? [];
  const code = value.code ?? (type?.kind === 'thing' ? type.code : undefined);
  return `${value.api?.name ?? code?.symbol ?? value.role}${code?.node.start ?? ''}:${hazards}`;
}

/** Whether a call has checked outside data, or has left some in an object of its caller's. */
function hadEffects(run: Run, { length, time, known }: Mark): boolean {
  const { state, entry } = run;
  if (!entry.exposed) return false;
  const leaks = state.trail
    .slice(length)
    .some(({ cell }) => cell.born < time && cell.value && taintIn(run, cell.value));
  return leaks || (state.known !== known && state.known.size > known.size);
}

/** Follows a costly function once for each shape of its arguments, and reuses that result for later calls. */
export function followByShape(run: Run, target: Thing, call: Invocation, summary: Summary): Value {
  const byShape = (summary.byShape ??= new Map() as NonNullable<Summary['byShape']>);
  const isExact = run.entry.exposed && byShape.size < MAX_EXACT_SHAPES;
  let shape = `${target.code?.scope.born} ${shapeOf(run, target.owner ?? call.self, isExact)}`;
  for (const { name = '', value } of call.args) shape += ` ${name}:${shapeOf(run, value, isExact)}`;

  const earlier = byShape.get(shape);
  const taint = earlier && inputTaint(run, call);
  // Taint that no argument accounts for may have come from the state of another request.
  const isForeign = earlier && !taint && earlier.entry !== run.entry.start && containedTaint(earlier.result);
  if (earlier && !isForeign && (!earlier.hasEffects || run.entry.steps > MAX_REPEATED_STEPS)) {
    return copyOf(earlier.result, (value) => {
      run.entry.tainted = true;
      if (!taint) return value;
      return withTaint(value, deriveTaint([taint], { clears: ~(value.taint?.hazards ?? 0) }));
    });
  }
  const mark = markOf(run.state);
  const result = invoke(run, target, call);
  // A constant may have come from a constant argument, which the shape leaves out.
  const general = result.kind === 'constant' ? UNKNOWN : copyOf(result);
  if (run.state.alive)
    byShape.set(shape, { result: general, entry: run.entry.start, hasEffects: hadEffects(run, mark) });
  return result;
}
