import { addTo } from '../../model/group-by.ts';
import { anyOf, cellIn, containedTaint, stored } from './containers.ts';
import { deriveTaint, type Known, liveHazards, NOTHING_KNOWN } from './taint.ts';
import {
  choiceOf,
  type Facts,
  isScalar,
  isStructured,
  SCALAR,
  type Thing,
  thingOf,
  TRUSTED,
  UNKNOWN,
  unknownWith,
  type Value,
  withTaint,
} from './values.ts';

const MAX_PLAIN_OPTIONS = 32;
const MAX_ALTERNATIVES = 12;
/** A table of commands can be long, and each of them must be followed. */
const MAX_CALLABLE_ALTERNATIVES = 200;
/** Past this size a choice is rebuilt from its alternatives, so that choices never nest without end. */
const MAX_NESTED_OPTIONS = 256;

function isSame(a: Value, b: Value): boolean {
  if (a === b) return true;
  return a.kind === 'constant' && b.kind === 'constant' && a.value === b.value && a.assumed === b.assumed;
}

const taintOf = (value: Value) => value.taint;

function isOwn(value: Value): boolean {
  if (value.kind === 'choice') return value.size <= MAX_NESTED_OPTIONS && value.options.every(isOwn);
  return value.kind === 'constant' || value === TRUSTED || isScalar(value);
}

/** A value that may be any of these. */
export function join(values: readonly Value[], facts?: Facts): Value {
  if (values.length === 1 && !facts) return values[0] ?? UNKNOWN;
  const options: Value[] = [];
  for (const value of values) {
    const repeated = options.length < MAX_PLAIN_OPTIONS && options.some((option) => isSame(option, value));
    if (!repeated) options.push(value);
  }
  if (options.length <= 1 && !facts) return options[0] ?? UNKNOWN;

  let size = 0;
  let structured = false;
  let isTainted = false;
  for (const option of options) {
    size += option.kind === 'choice' ? option.size : 1;
    structured ||= isStructured(option);
    isTainted ||= option.taint !== undefined;
  }
  const taint = isTainted ? deriveTaint(options.map(taintOf), {}) : undefined;
  if (size > MAX_PLAIN_OPTIONS && !taint && !structured && !facts) {
    if (options.every(isScalar)) return SCALAR;
    return options.every(isOwn) ? TRUSTED : UNKNOWN;
  }
  const choice = choiceOf(options, taint, size, structured, facts);
  if (!structured || size <= MAX_NESTED_OPTIONS) return choice;
  const flat = alternatives(choice, NOTHING_KNOWN);
  return choiceOf(flat, taint, Math.max(flat.length, MAX_PLAIN_OPTIONS + 1), structured, facts);
}

/** The same value with some hazards gone for good. */
export function without(value: Value, hazards: number): Value {
  if (!value.taint || (value.taint.hazards & hazards) === 0) return value;
  return withTaint(value, deriveTaint([value.taint], { clears: hazards, vouches: ~0 }));
}

const MAX_SETTLED_PARTS = 32;

/** Keeps what guards have proved about a value, for when it leaves the path on which they hold. */
export function settled(value: Value, known: Known): Value {
  if (!value.taint || known.size === 0) return value;
  const proved = (each: Value) => (each.taint ? each.taint.hazards & ~liveHazards(each.taint, known) : 0);
  const gone = proved(value);
  // A part can be checked for a hazard that its neighbour keeps, and does no harm with where it stands.
  if (
    value.kind === 'text' &&
    value.parts.length <= MAX_SETTLED_PARTS &&
    value.parts.some((part) => proved(part) & ~gone)
  )
    return without({ ...value, parts: value.parts.map((part) => without(part, proved(part))) }, gone);
  return without(value, gone);
}

/** One object for several of a class. Outside data in one of their members stays in that member. */
function merged(type: Value, objects: readonly Thing[]): Thing {
  const taint = deriveTaint(objects.map(taintOf), {});
  const object = thingOf('instance', { parents: [type], taint, born: objects[0]?.born });
  for (const key of new Set(objects.flatMap(({ fields }) => [...(fields?.keys() ?? [])])))
    cellIn(object, key).value = anyOf(objects.flatMap((each) => stored(each, key) ?? []));
  return object;
}

/**
 * The values that a choice stands for. The structured ones stay apart, up to a limit. Past it, those of one class that
 * hold taint become one. The rest become one too, which holds the taint of any others past the limit.
 */
export function alternatives(value: Value, known: Known): Value[] {
  if (value.kind !== 'choice' || !value.structured) return [value];
  // An option that is reached in two ways has lost only the hazards that it lost on both.
  const clearedIn = new Map<Value, number>();
  const visit = (option: Value, cleared: number) => {
    const before = clearedIn.get(option);
    if (before !== undefined && (before & ~cleared) === 0) return;
    const shared = cleared & (before ?? ~0);
    clearedIn.set(option, shared);
    if (option.kind !== 'choice' || !option.structured) return;
    const gone = shared | (option.taint ? ~liveHazards(option.taint, known) : 0);
    for (const inner of option.options) visit(inner, gone);
  };
  visit(value, 0);

  const apart: Value[] = [];
  const rest: Value[] = [];
  const surplus = new Map<Value, Thing[]>();
  clearedIn.forEach((cleared, option) => {
    if (!isStructured(option)) {
      if (option.taint || !isScalar(option)) rest.push(without(option, cleared));
    } else if (option.kind === 'thing') {
      const hasRoom = apart.length < (option.code || option.taint ? MAX_CALLABLE_ALTERNATIVES : MAX_ALTERNATIVES);
      const taint = hasRoom ? undefined : containedTaint(option);
      if (hasRoom) apart.push(without(option, cleared));
      if (taint && option.role === 'instance' && option.parents?.[0]) addTo(surplus, option.parents[0], option);
      else if (taint) rest.push(unknownWith(taint));
    }
  });
  for (const [type, objects] of surplus) apart.push(merged(type, objects));
  if (rest.length > 0) apart.push(join(rest));
  return apart;
}

/** Every value that a choice holds, or undefined when there are too many to look at. */
export function possibilities(value: Value): Value[] | undefined {
  if (value.kind !== 'choice') return [value];
  return value.size > MAX_PLAIN_OPTIONS ? undefined : value.options.flatMap((option) => possibilities(option) ?? []);
}
