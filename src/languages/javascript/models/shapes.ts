import { HAZARD, UNTRUSTED } from '../../../analysis/hazards.ts';
import type { LibraryCall } from '../../../analysis/library/model.ts';
import { objectOf } from '../../../analysis/library/operands.ts';
import { matched, patternOf } from '../../../analysis/library/patterns.ts';
import { entriesOf, listOf, mapOf, stored } from '../../../analysis/solver/containers.ts';
import { derivedFrom } from '../../../analysis/solver/library-calls.ts';
import { elementOf, readMember } from '../../../analysis/solver/members.ts';
import { here } from '../../../analysis/solver/run.ts';
import { provedBy } from '../../../analysis/solver/state.ts';
import { type Known, knownInEither, rulesOut, sourceTaint } from '../../../analysis/solver/taint.ts';
import { hasRole, SCALAR, stringIn, unknownWith, type Value } from '../../../analysis/solver/values.ts';

/** What a schema demands of a value, whichever library it is written for. */
export interface Shape {
  /** The hazards that a value which fits cannot have. */
  clears: number;
  scalar?: true;
  members?: ReadonlyMap<string, Shape>;
  item?: Shape;
}

export const ANYTHING: Shape = { clears: 0 };
export const HARMLESS: Shape = { clears: UNTRUSTED };
export const NUMBER: Shape = { clears: UNTRUSTED, scalar: true };
/** Text, or an object or list whose members are checked. */
export const CHECKED: Shape = { clears: HAZARD.structure };
/** Formats whose alphabet holds no syntax. */
export const PLAIN_FORMAT =
  /^(?:uuid\w*|guid|cuid2?|ulid|nanoid|alphanum|token|hex|hostname|ip(?:v[46])?|date(?:-?time)?|time|isoDate|base64url)$/i;

const MAX_NESTING = 6;
const shapes = new WeakMap<Value, Shape>();

export function schemaOf(call: LibraryCall, type: string, shape: Shape): Value {
  const schema = objectOf(call, type);
  shapes.set(schema, shape);
  return schema;
}

export const isSchema = (value: Value) => shapes.has(value);

export function clearedByPattern(call: LibraryCall, pattern: Value | undefined): number {
  const probe = sourceTaint('text', here(call.run, call.at));
  return provedBy(matched(patternOf(pattern), unknownWith(probe), 'anywhere'), true).get(probe.key) ?? 0;
}

/** An object whose members have the schemas in a map. */
export function objectShape(call: LibraryCall, members: Value | undefined, depth = MAX_NESTING): Shape {
  if (!hasRole(members, 'map')) return shapeOf(call, members, depth);
  const each = entriesOf(members).map(([name, schema]) => [name, shapeOf(call, schema, depth - 1)] as const);
  return { ...CHECKED, members: new Map(each) };
}

/** The shape of a library's schema object, or of a JSON Schema. */
export function shapeOf(call: LibraryCall, schema: Value | undefined, depth = MAX_NESTING): Shape {
  if (!hasRole(schema, 'map') || depth <= 0) return (schema && shapes.get(schema)) ?? CHECKED;
  const type = stringIn(stored(schema, 'type')) ?? '';
  if (/^(?:number|integer|boolean)$/.test(type)) return NUMBER;
  const format = stringIn(stored(schema, 'format')) ?? '';
  if (stored(schema, 'enum') ?? stored(schema, 'const') ?? PLAIN_FORMAT.test(format)) return HARMLESS;
  if (type === 'string') return { clears: HAZARD.structure | clearedByPattern(call, stored(schema, 'pattern')) };
  if (type === 'array') return { ...CHECKED, item: shapeOf(call, stored(schema, 'items'), depth - 1) };
  return objectShape(call, stored(schema, 'properties') ?? schema, depth);
}

/** What it proves that a value fits a shape. */
export function provedByFit(call: LibraryCall, shape: Shape, value: Value): Known {
  let known = rulesOut(value.taint, shape.clears | (shape.item?.clears ?? 0));
  for (const [name, member] of shape.members ?? []) {
    known = knownInEither(known, provedByFit(call, member, readMember(call.run, value, name, call.at)));
  }
  return known;
}

/** The value that a parser gives for an input that fits. */
export function fitted(call: LibraryCall, shape: Shape, value: Value): Value {
  const { run, at } = call;
  if (shape.scalar) return SCALAR;
  if (shape.item) return listOf([fitted(call, shape.item, elementOf(run, value, at))], false);
  if (!shape.members) return derivedFrom(run, at, [value], { clears: shape.clears });
  return mapOf(
    [...shape.members].map(([name, member]) => [name, fitted(call, member, readMember(run, value, name, at))]),
  );
}
