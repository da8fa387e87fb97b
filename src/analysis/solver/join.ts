import { deriveTaint, type Known, liveHazards } from './taint.ts';
import { type Facts, isScalar, isStructured, SCALAR, TRUSTED, UNKNOWN, type Value } from './values.ts';

const MAX_PLAIN_OPTIONS = 32;
const MAX_ALTERNATIVES = 12;

function isSame(a: Value, b: Value): boolean {
  if (a === b) return true;
  return a.kind === 'constant' && b.kind === 'constant' && a.value === b.value && a.assumed === b.assumed;
}

function isOwn(value: Value): boolean {
  if (value.kind === 'choice') return value.options.every(isOwn);
  return value.kind === 'constant' || value === TRUSTED || isScalar(value);
}

/** A value that may be any of these. */
export function join(values: readonly Value[], facts?: Facts): Value {
  const options: Value[] = [];
  for (const value of values) {
    const repeated = options.length < MAX_PLAIN_OPTIONS && options.some((option) => isSame(option, value));
    if (!repeated) options.push(value);
  }
  const [first = UNKNOWN] = options;
  if (options.length <= 1 && !facts) return first;

  let size = 0;
  let structured = false;
  for (const option of options) {
    size += option.kind === 'choice' ? option.size : 1;
    structured ||= isStructured(option);
  }
  const taint = deriveTaint(
    options.map((option) => option.taint),
    {},
  );
  if (size > MAX_PLAIN_OPTIONS && !taint && !structured && !facts) {
    if (options.every(isScalar)) return SCALAR;
    return options.every(isOwn) ? TRUSTED : UNKNOWN;
  }
  return { kind: 'choice', taint, options, size, structured, facts };
}

/** The same value with some hazards gone for good. */
export function without(value: Value, hazards: number): Value {
  if (!value.taint || (value.taint.hazards & hazards) === 0) return value;
  return { ...value, taint: deriveTaint([value.taint], { clears: hazards, vouches: ~0 }) };
}

/** Keeps what guards have proved about a value, for when it leaves the path on which they hold. */
export function settled(value: Value, known: Known): Value {
  if (!value.taint || known.size === 0) return value;
  return without(value, value.taint.hazards & ~liveHazards(value.taint, known));
}

/** The values that a choice stands for. The structured ones stay apart, up to a limit; the rest become one. */
export function alternatives(value: Value, known: Known): Value[] {
  if (value.kind !== 'choice' || !value.structured) return [value];
  const apart = new Set<Value>();
  const rest: Value[] = [];
  const seen = new Set<Value>();
  const visit = (option: Value, cleared: number) => {
    if (seen.has(option)) return;
    seen.add(option);
    if (option.kind === 'choice' && option.structured) {
      const gone = cleared | (option.taint ? ~liveHazards(option.taint, known) : 0);
      for (const inner of option.options) visit(inner, gone);
    } else if (isStructured(option) && apart.size < MAX_ALTERNATIVES) {
      apart.add(without(option, cleared));
    } else if (option.taint || !(isStructured(option) || isScalar(option))) {
      rest.push(without(option, cleared));
    }
  };
  visit(value, 0);
  const others = rest.filter((option) => !isStructured(option));
  return [...apart, ...rest.filter(isStructured), ...(others.length > 0 ? [join(others)] : [])];
}

/** Every value that a choice holds, or undefined when there are too many to look at. */
export function possibilities(value: Value): Value[] | undefined {
  if (value.kind !== 'choice') return [value];
  return value.size > MAX_PLAIN_OPTIONS ? undefined : value.options.flatMap((option) => possibilities(option) ?? []);
}
