import type { Hole, Reading, Splice } from '../../model/sink-fact.ts';
import { taintIn } from './containers.ts';
import { join } from './join.ts';
import type { Run } from './run.ts';
import { liveHazards, type Taint } from './taint.ts';
import { type Choice, isScalar, type Text, TRUSTED, type Value } from './values.ts';

const MAX_READINGS = 48;
/** Readings that hold outside data may each be the dangerous one, so more of them are kept. */
const MAX_TAINTED_READINGS = 256;
const MAX_PIECES = 40_000;
const MAX_NESTING = 200;
const CHARACTERS_PER_PIECE = 100;

/** What the solver knows of a hole, before the sink has said which hazards matter there. */
export interface HoleDetail {
  taint: Taint | undefined;
  live: number;
  /** Hazards that a sanitiser or a guard has ruled out, whatever the value's origin. */
  cleared: number;
  /** The strings that it is part of, innermost first. */
  outer: readonly Taint[];
}

export interface Unfolded {
  readings: Reading[];
  details: Map<Hole, HoleDetail>;
  truncated: boolean;
}

interface Surroundings {
  via: Splice[];
  live: number;
  cleared: number;
  outer: readonly Taint[];
}

/** The hazards that were ruled out for this very value, as opposed to for each of its parts. */
function clearedAt(run: Run, taint: Taint): number {
  const own = ~taint.keeps | (run.state.known.get(taint.key) ?? 0);
  const [parent] = taint.parents;
  const onlyRenames = parent !== undefined && taint.parents.length === 1 && taint.vouches === ~0 && !taint.at;
  return onlyRenames ? own | clearedAt(run, parent) : own;
}

/**
 * Lays a value out as literal text and holes. Optional parts would double the readings each time, so they are not
 * multiplied out: there are just enough readings for every part to appear in one.
 */
export function unfold(run: Run, root: Value): Unfolded {
  const result: Unfolded = { readings: [], details: new Map(), truncated: false };
  const seen = new Set<Choice>();
  let budget = MAX_PIECES;
  let depth = 0;

  const hole = (value: Value, around: Surroundings): Reading[] => {
    const taint = taintIn(run, value);
    const scalar = isScalar(value);
    const piece: Hole = { kind: 'hole', via: around.via, state: 'unexplained', scalar, raw: taint?.raw === true };
    const own = scalar || value === TRUSTED ? ~0 : value.kind === 'thing' ? value.cleared : 0;
    const live = around.live & liveHazards(taint, run.state.known);
    if (taint) piece.hazards = live;
    result.details.set(piece, { taint, live, cleared: around.cleared | own, outer: around.outer });
    return [[piece]];
  };

  const sequence = ({ parts, origin }: Text, around: Surroundings): Reading[] => {
    const each = parts.map((part, index) => {
      const span = origin?.parts[index];
      if (!span) return visit(part, around);
      const within = { start: origin.within.start, end: origin.within.end };
      return visit(part, {
        ...around,
        via: [...around.via, { path: origin.path, start: span.start, end: span.end, within }],
      });
    });
    const count = each.reduce((most, readings) => Math.max(most, readings.length), 1);
    budget -= (count * each.reduce((total, [first]) => total + (first?.length ?? 0), 0)) >> 4;
    return Array.from({ length: count }, (_, index) => {
      // Several times faster than `flatMap`, and long pages spend their time here.
      const reading: Reading = [];
      for (const readings of each) for (const piece of readings[index] ?? readings[0] ?? []) reading.push(piece);
      return reading;
    });
  };

  const options = (choice: Choice, around: Surroundings): Reading[] => {
    const [first] = choice.options;
    const harmful = choice.options.filter((option) => option.taint?.hazards);
    if (seen.has(choice) && first) {
      const worst = harmful.find(
        ({ taint }) => (liveHazards(choice.taint, run.state.known) & ~liveHazards(taint, run.state.known)) === 0,
      );
      return worst || harmful.length === 0 ? visit(worst ?? first, around).slice(0, 1) : hole(choice, around);
    }
    seen.add(choice);
    const readings: Reading[] = [];
    for (const [index, option] of harmful.entries()) {
      if (readings.length < MAX_TAINTED_READINGS) {
        readings.push(...visit(option, around));
        continue;
      }
      result.truncated = true;
      return [...readings, ...hole(join(harmful.slice(index)), around)];
    }
    for (const option of choice.options.filter(({ taint }) => !taint?.hazards)) {
      const more = readings.length < MAX_READINGS ? visit(option, around) : [];
      result.truncated ||= more.length === 0 || readings.length + more.length > MAX_READINGS;
      readings.push(...more.slice(0, Math.max(MAX_READINGS - readings.length, 0)));
    }
    return readings;
  };

  const visit = (value: Value, outside: Surroundings): Reading[] => {
    if (value.kind === 'constant') {
      const text = String(value.value);
      budget -= text.length / CHARACTERS_PER_PIECE;
      return [[{ kind: 'literal', text, via: outside.via }]];
    }
    if (value.kind === 'thing' || isScalar(value)) return hole(value, outside);
    budget -= 1 + outside.via.length;
    if (budget < 0 || depth >= MAX_NESTING) {
      result.truncated = true;
      return hole(value, outside);
    }
    const { taint } = value;
    const around = taint && {
      via: outside.via,
      live: outside.live & liveHazards(taint, run.state.known),
      cleared: outside.cleared | clearedAt(run, taint),
      outer: [taint, ...outside.outer],
    };
    depth++;
    const readings = value.kind === 'text' ? sequence(value, around ?? outside) : options(value, around ?? outside);
    depth--;
    return readings;
  };

  result.readings = visit(root, { via: [], live: ~0, cleared: 0, outer: [] });
  run.entry.steps += Math.floor((MAX_PIECES - budget) / 16);
  return result;
}
