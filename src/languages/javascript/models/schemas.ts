import { HAZARD } from '../../../analysis/hazards.ts';
import type { LibraryCall, Models } from '../../../analysis/library/model.ts';
import { receiverOf, valueAt } from '../../../analysis/library/operands.ts';
import { flatArguments } from '../../../analysis/library/routing.ts';
import { condition, negation } from '../../../analysis/solver/comparisons.ts';
import { entriesOf, mapOf } from '../../../analysis/solver/containers.ts';
import { assume } from '../../../analysis/solver/state.ts';
import { constantOf, hasRole, UNKNOWN, type Value } from '../../../analysis/solver/values.ts';
import {
  ANYTHING,
  CHECKED,
  clearedByPattern,
  fitted,
  HARMLESS,
  NUMBER,
  objectShape,
  PLAIN_FORMAT,
  provedByFit,
  type Shape,
  schemaOf,
  shapeOf,
} from './shapes.ts';

// zod, Joi, yup and TypeBox give their builders much the same names, so one model serves them all.

const SCHEMA = 'zod.ZodType';

function eitherOf(options: readonly Shape[]): Shape {
  return { clears: options.reduce((all, { clears }) => all & clears, options.length > 0 ? ~0 : 0) };
}

/** The shape that a builder's method makes of the one before it. */
function refined(call: LibraryCall, shape: Shape): Shape {
  const method = call.method.toLowerCase();
  const first = valueAt(call, 0);
  const given = () => flatArguments(call).map((schema) => shapeOf(call, schema));
  if (/^(?:number|int|integer|bigint|bool|boolean)$/.test(method)) return NUMBER;
  if (/^(?:enum|nativeenum|literal|valid|equal|oneof)$/.test(method) || PLAIN_FORMAT.test(method)) return HARMLESS;
  switch (method) {
    case 'any':
    case 'unknown':
    case 'mixed':
      return shape === CHECKED ? ANYTHING : shape;
    case 'string':
      return hasRole(first, 'map')
        ? shapeOf(call, mapOf([...entriesOf(first), ['type', constantOf('string')]]))
        : shape;
    case 'regex':
    case 'pattern':
    case 'matches':
      return { ...shape, clears: shape.clears | clearedByPattern(call, first) };
    case 'email':
      return { clears: shape.clears | HAZARD.newline };
    case 'object':
    case 'strictobject':
    case 'compile':
    case 'keys':
    case 'shape':
    case 'extend':
    case 'merge':
    case 'append': {
      const added = objectShape(call, first).members;
      return added ? { ...CHECKED, members: new Map([...(shape.members ?? []), ...added]) } : shape;
    }
    case 'array':
    case 'items':
    case 'of':
      return { ...CHECKED, item: first ? shapeOf(call, first) : shape };
    case 'union':
    case 'alternatives':
      return eitherOf(given());
    case 'or':
      return shape.members ? shape : eitherOf([shape, ...given()]);
    case 'optional':
    case 'pipe':
      return first ? shapeOf(call, first) : shape;
    case 'transform':
      return first?.kind === 'thing' && first.api?.model?.scalar ? NUMBER : shape;
    default:
      return shape;
  }
}

const built = (call: LibraryCall) => schemaOf(call, SCHEMA, refined(call, shapeOf(call, receiverOf(call))));

function checked(call: LibraryCall, schema = receiverOf(call)) {
  const shape = shapeOf(call, schema);
  const input = valueAt(call, 0) ?? UNKNOWN;
  return { known: provedByFit(call, shape, input), value: fitted(call, shape, input) };
}

/** Gives the parsed value, and throws if there is none. */
function parsed(call: LibraryCall, schema?: Value): Value {
  const { known, value } = checked(call, schema);
  assume(call.run.state, known);
  return value;
}

function outcome(call: LibraryCall, schema?: Value): Value {
  const { known, value } = checked(call, schema);
  const success = condition(known);
  return mapOf(Object.entries({ success, error: negation(success), data: value, value }));
}

export const schemas: Models = {
  'zod.*': { evaluate: built },
  'zod.{z,coerce,iso}': { like: 'zod' },
  '{zod/v3,zod/v4,joi,@hapi/joi,celebrate.Joi,yup,@sinclair/typebox.Type,typebox}': { like: 'zod' },
  [`${SCHEMA}.*`]: { evaluate: built },
  [`${SCHEMA}.{parse,parseAsync,validateAsync,validateSync,cast}`]: { evaluate: parsed },
  [`${SCHEMA}.{safeParse,safeParseAsync}`]: { evaluate: outcome },
  // Joi reports, where yup throws.
  [`${SCHEMA}.validate`]: { evaluate: (call) => (call.run.libraries.has('yup') ? parsed(call) : outcome(call)) },
  '{joi,@hapi/joi}.{attempt,assert}': { evaluate: (call) => parsed(call, valueAt(call, 1)) },
  '{joi,@hapi/joi}.validate': { evaluate: (call) => outcome(call, valueAt(call, 1)) },
};
