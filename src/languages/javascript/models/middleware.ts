import { HAZARD, HTML_ESCAPED, UNTRUSTED } from '../../../analysis/hazards.ts';
import type { Handler, LibraryCall, Models } from '../../../analysis/library/model.ts';
import { objectOf, receiverOf, remembered, valueAt } from '../../../analysis/library/operands.ts';
import { flatArguments } from '../../../analysis/library/routing.ts';
import { invoke } from '../../../analysis/solver/calls.ts';
import { condition } from '../../../analysis/solver/comparisons.ts';
import { entriesOf, listOf, NOTE, store } from '../../../analysis/solver/containers.ts';
import { readMember } from '../../../analysis/solver/members.ts';
import { assume, capture, markOf, merge, type Outcome, provedBy, rewind } from '../../../analysis/solver/state.ts';
import { knownInEither, rulesOut } from '../../../analysis/solver/taint.ts';
import {
  type Code,
  constantOf,
  hasRole,
  NULL,
  primitiveIn,
  SCALAR,
  stringIn,
  type Thing,
  thingOf,
  UNKNOWN,
  type Value,
} from '../../../analysis/solver/values.ts';
import { leavesOf } from './origins.ts';
import { clearedByPattern, isSchema, provedByFit, shapeOf } from './shapes.ts';

// A handler gets its request as the route's earlier steps leave it: what they checked stays checked.

const PIPELINE = 'connect.pipeline';
const NEXT = 'connect.next';
/** Remembers `schemas`, a map from each part of a request to its schema. */
export const SCHEMA_STEP = 'connect.schemas';
const CHAIN = 'express-validator.ValidationChain';
const RESULT = 'express-validator.Result';
const PARTS: Record<string, string[]> = {
  check: ['body', 'query', 'params'],
  param: ['params'],
  cookie: ['cookies'],
  header: ['headers'],
  querystring: ['query'],
};
export const PLAIN_CHECKS =
  'isInt,isNumeric,isFloat,isDecimal,isBoolean,isUUID,isAlpha,isAlphanumeric,isMongoId,isIP,isFQDN,isIn,isISO8601,isDate,isHexadecimal,isHexColor,isSlug,isPort';

const continuations = new WeakMap<Value, () => void>();
const functionOf = (call: LibraryCall, api: string, owner: Value) =>
  thingOf('unknown', { api: call.run.apis.find(api), owner });

/** Runs a middleware, and carries on from wherever it calls `next()`. */
function passThrough(call: LibraryCall, middleware: Thing, values: readonly Value[]): void {
  const { run, at } = call;
  const mark = markOf(run.state);
  const outcomes: Outcome[] = [];
  const token = objectOf(call, NEXT);
  continuations.set(token, () => outcomes.push(capture(run.state, mark, NULL)));
  invoke(run, middleware, { args: [...values, functionOf(call, NEXT, token)].map((value) => ({ value, at })), at });
  if (outcomes.length > 0) merge(run.state, mark, outcomes);
  else rewind(run.state, mark);
}

function applySchemas(call: LibraryCall, schemas: Value | undefined, request: Thing): void {
  for (const [part, schema] of hasRole(schemas, 'map') ? entriesOf(schemas) : []) {
    const input = readMember(call.run, request, PARTS[part]?.[0] ?? part, call.at);
    assume(call.run.state, provedByFit(call, shapeOf(call, schema), input));
  }
}

/** `validate({ body: schema })` gives a middleware that enforces the schemas, however its code gets to them. */
function schemasGivenTo({ scope }: Code): Value | undefined {
  const given = scope.call ? Array.from(scope.variables.values(), ({ value }) => value) : [];
  const isSchemaOfPart = ([part, schema]: [string, Value]) => /^(?:body|query|params)$/.test(part) && isSchema(schema);
  return given.find((value) => hasRole(value, 'map') && entriesOf(value).some(isSchemaOfPart));
}

const bitsOf = (chain: Value, name: string) => Number(primitiveIn(remembered(chain, name)) ?? 0);

/** A chain's sanitisers act at once. Its checks count only once the handler has looked at their result. */
function applyChain(call: LibraryCall, chain: Thing, request: Thing): void {
  const { run, at } = call;
  const part = stringIn(remembered(chain, 'part')) ?? '';
  let passed = provedBy(remembered(request, 'valid') ?? SCALAR, true);
  for (const field of leavesOf(remembered(chain, 'fields') ?? NULL)) {
    const names = (stringIn(field) ?? '').split('.').filter((name) => name !== '*');
    for (const root of PARTS[part] ?? [part]) {
      const { taint } = [root, ...names].reduce<Value>((object, name) => readMember(run, object, name, at), request);
      assume(run.state, rulesOut(taint, bitsOf(chain, 'cleans')));
      passed = knownInEither(passed, rulesOut(taint, bitsOf(chain, 'checks')));
    }
  }
  store(run, request, `${NOTE}valid`, condition(passed));
}

function runPipeline(call: LibraryCall): Value {
  const pipeline = receiverOf(call);
  const objects = leavesOf(remembered(pipeline, 'types') ?? NULL).map((type) => objectOf(call, stringIn(type) ?? ''));
  const [request = UNKNOWN] = objects;
  for (const step of leavesOf(remembered(pipeline, 'steps') ?? NULL)) {
    if (step.kind !== 'thing') continue;
    if (step.code && step.code === call.run.entry.handler) break;
    if (step.role === 'function') passThrough(call, step, objects);
    if (step.code) applySchemas(call, schemasGivenTo(step.code), request);
    else if (step.api?.name === CHAIN) applyChain(call, step, request);
    else applySchemas(call, remembered(step, 'schemas'), request);
  }
  return request;
}

/** `handler`, with its first parameter as `steps` leave it. */
export function after(call: LibraryCall, handler: Handler, steps = flatArguments(call)): Handler {
  if (steps.filter((step) => step.kind === 'thing').length < 2) return handler;
  const types = listOf(handler.parameters.map((parameter) => constantOf(parameter?.type ?? '')));
  const provider = functionOf(call, PIPELINE, objectOf(call, PIPELINE, { types, steps: listOf(steps) }));
  return { ...handler, parameters: handler.parameters.with(0, { provider }) };
}

function extended(effect: 'checks' | 'cleans', hazards: number | ((call: LibraryCall) => number)) {
  return {
    evaluate(call: LibraryCall): Value {
      const chain = receiverOf(call);
      const bits = bitsOf(chain, effect) | (typeof hazards === 'number' ? hazards : hazards(call));
      if (chain.kind === 'thing') store(call.run, chain, NOTE + effect, constantOf(bits));
      return chain;
    },
  };
}

const passedChecks = (call: LibraryCall) => remembered(receiverOf(call), 'valid') ?? SCALAR;

export const middleware: Models = {
  [PIPELINE]: { evaluate: runPipeline },
  [NEXT]: {
    evaluate(call) {
      if (call.args.length === 0 && call.run.state.alive) continuations.get(receiverOf(call))?.();
      return NULL;
    },
  },
  [SCHEMA_STEP]: {},
  '{celebrate.celebrate,express-validation.validate,zod-express-middleware.{validate,process}Request}': {
    evaluate: (call) => objectOf(call, SCHEMA_STEP, { schemas: valueAt(call, 0) }),
  },

  'express-validator.{check,body,query,param,cookie,header}': {
    evaluate: (call) => objectOf(call, CHAIN, { part: constantOf(call.method), fields: valueAt(call, 0) }),
  },
  'express-validator/check': { like: 'express-validator' },
  [`${CHAIN}.*`]: { returns: 'receiver' },
  [`${CHAIN}.{${PLAIN_CHECKS},equals}`]: extended('checks', UNTRUSTED),
  [`${CHAIN}.{isString,isEmail,isURL}`]: extended('checks', HAZARD.structure),
  [`${CHAIN}.matches`]: extended('checks', (call) => HAZARD.structure | clearedByPattern(call, valueAt(call, 0))),
  [`${CHAIN}.{toInt,toFloat,toBoolean,toDate}`]: extended('cleans', UNTRUSTED),
  [`${CHAIN}.{trim,normalizeEmail}`]: extended('cleans', HAZARD.structure),
  [`${CHAIN}.escape`]: extended('cleans', HTML_ESCAPED | HAZARD.structure),
  'express-validator.validationResult': {
    evaluate: (call) => objectOf(call, RESULT, { valid: remembered(valueAt(call, 0), 'valid') }),
  },
  [`${RESULT}.formatWith`]: { returns: 'receiver' },
  [`${RESULT}.isEmpty`]: { evaluate: passedChecks },
  [`${RESULT}.throw`]: {
    evaluate(call) {
      assume(call.run.state, provedBy(passedChecks(call), true));
      return NULL;
    },
  },
};
