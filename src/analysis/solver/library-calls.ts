import type { Span } from '../../model/span.ts';
import { HAZARD, HTML, UNTRUSTED } from '../hazards.ts';
import type { Api } from '../library/api-graph.ts';
import type { ApiModel, LibraryCall, Operand, Slot } from '../library/model.ts';
import { noteUnknownDefence } from '../library/own-checks.ts';
import { sqlSinkByText } from '../library/sql.ts';
import { callBack } from './calls.ts';
import { NOTE, REST, store, storeAlso, taintIn } from './containers.ts';
import { parameterValue } from './handlers.ts';
import { elementOf, readSource } from './members.ts';
import { here, type Run } from './run.ts';
import { observeSink } from './sinks.ts';
import { assume } from './state.ts';
import { numberFrom } from './strings.ts';
import { type Derivation, deriveTaint, NOTHING_KNOWN, rulesOut } from './taint.ts';
import { hasRole, stringIn, thingOf, UNKNOWN, unknownWith, type Value } from './values.ts';

export interface CallSite {
  at: Span;
  receiver: Operand | undefined;
  args: readonly Operand[];
  construct?: boolean | undefined;
  /** The name as written, for a member that a wildcard models. */
  method?: string;
}

/** Unknown code with such a name answers a question or does something. Its result is not made of its arguments. */
const LOOKS_UP =
  /^(?:(?:get|find|fetch|load|query|select|filter|search|lookup|list|count|create|save|insert|update|delete|remove|is|has|can|check|verify|authenticate|compare|send|post|render|exists|reverse|exclude|sign|hash|encrypt)(?:[A-Z_]|$))/i;
/** Unknown code with such a name makes its argument harmless for some place, though it is not known which. */
const CLEANS = /^(?:escape|saniti[sz]e)/i;
/** An unknown class with such a name is given the key of what it holds. */
const OPENS_STORE = /^[A-Z]\w*(?:Store|Storage|Repository)$/;
/** An unknown method with such a name gives back its argument in another form. */
const TRANSFORMS = /^(?:decode|encode|format|parse|convert|transform|normali[sz]e|valueOf|wrap|decodeString)/i;
/** An unknown method with such a name writes a document, in which it escapes the text that it holds. */
const WRITES_XML = /^to_?(?:rss|atom|xml)$/i;
/** Unknown code with such a name runs the query that it is given. One that logs or shows it has another. */
const RUNS_QUERY = /sql|quer|exec|select|fetch|scalar|rows|^(?:run|get|find|read|load|insert|update|delete)/i;
const SHOWS_TEXT = /log|print|debug|trace|error|exception|format|text|message/i;

export function operandAt(call: LibraryCall, slots: readonly Slot[]): Operand | undefined {
  for (const slot of slots) {
    let found: Operand | undefined;
    if (slot === 'receiver') found = call.receiver;
    else if (typeof slot === 'string') found = call.args.find(({ name }) => name === slot);
    else {
      const positional = call.args.filter(({ name }) => name === undefined);
      found = positional.at(slot) ?? positional.find(({ spread }) => spread);
    }
    if (found) return found;
  }
  return undefined;
}

/** It gives the name of a new temporary file, and not what it has written there. */
const KEEPS_IN_FILE = /^te?mp_?(?:write|file)/i;

/** A new value that holds what the inputs hold. */
export function derivedFrom(run: Run, at: Span, inputs: readonly Value[], how: Derivation, api?: Api): Value {
  const taints = inputs.map((input) => taintIn(run, input));
  const taint = taints.some(Boolean) ? deriveTaint(taints, { ...how, at: here(run, at) }) : undefined;
  const [first] = inputs;
  const cleared = taint ? 0 : (how.clears ?? 0) | (first?.kind === 'thing' && !how.restores ? first.cleared : 0);
  return taint || api || cleared ? thingOf('unknown', { taint, api, cleared }) : UNKNOWN;
}

function inputsOf({ receiver, args }: CallSite): Value[] {
  return (receiver ? [receiver, ...args] : args).map(({ value }) => value);
}

function runCallbacks(run: Run, site: CallSite, values: () => Value[]): void {
  for (const { value, at } of site.args) if (hasRole(value, 'function')) callBack(run, value, values(), at);
}

/** A project's database layer is often in a package of its own, under names that no model has. */
function observeQuery(run: Run, method: string, { at, receiver, args }: CallSite): void {
  const value = args[0]?.value;
  if (!value?.taint || value.kind === 'thing' || !RUNS_QUERY.test(method) || SHOWS_TEXT.test(method)) return;
  observeSink({ run, at, method, receiver, args }, `*.${method}`, sqlSinkByText());
}

/** A call of code about which only its name is known. */
export function callUnknown(run: Run, name: string, site: CallSite): Value {
  const { receiver, args, at } = site;
  const isStatic = !receiver || hasRole(receiver.value, 'imported') || hasRole(receiver.value, 'module');
  runCallbacks(run, site, () => (receiver?.value.taint ? [elementOf(run, receiver.value, at)] : []));
  const [only] = args;
  // A wrapper, such as one that catches a handler's errors, leaves it the same function.
  if (isStatic && args.length === 1 && hasRole(only?.value, 'function')) return only.value;
  if (!run.entry.tainted || (isStatic && [CLEANS, OPENS_STORE, KEEPS_IN_FILE].some((each) => each.test(name))))
    return UNKNOWN;
  noteUnknownDefence(run, name, args);
  observeQuery(run, name, site);

  const passesArguments = isStatic ? site.construct === true || !LOOKS_UP.test(name) : TRANSFORMS.test(name);
  // A function that takes options decides for itself how each goes into its result.
  const isOptions = (value: Value) => hasRole(value, 'map') && !site.construct && !TRANSFORMS.test(name);
  const inputs = passesArguments ? args.flatMap(({ value }) => (isOptions(value) ? [] : [value])) : [];
  const isData = receiver && !hasRole(receiver.value, 'instance') && !isStatic;
  if (receiver && (isData || receiver.value.taint)) inputs.push(receiver.value);
  const clears = HAZARD.structure | (WRITES_XML.test(name) ? HTML : 0);
  return derivedFrom(run, at, inputs, { opaque: true, clears: inputs.length > 0 ? clears : 0 });
}

function resultOf(call: LibraryCall, api: Api, model: ApiModel, site: CallSite): Value {
  const { run, at } = call;
  if (model.returns === 'receiver' && call.receiver) return call.receiver.value;
  const isNamedAsClass = !run.semantics.explicitConstruction && /^[A-Z][^]*[a-z]|^URL$|^URI$/.test(api.member);
  const isClass = site.construct === true || isNamedAsClass;
  const type = model.returns ? run.apis.find(model.returns) : isClass && api.name[0] !== '*' ? api : undefined;
  if (model.returnsSource) {
    const name = stringIn(call.args[0]?.value);
    const key = name === undefined ? undefined : `${api.name}(${name})`;
    const taint = readSource(run, model.returnsSource, at, key);
    return thingOf(model.scalar ? 'scalar' : 'unknown', { api: type, taint });
  }
  if (model.scalar) return numberFrom(inputsOf(site));

  const transforms = model.clears !== undefined || model.restores !== undefined || model.preserves === true;
  const passes = model.passes ?? (transforms || (!model.sinks && !model.returns && isClass) ? 'all' : []);
  const inputs = passes === 'all' ? inputsOf(site) : passes.flatMap((slot) => operandAt(call, [slot])?.value ?? []);
  const { clears = 0, restores, preserves } = model;
  const addsNothing = preserves === true || restores !== undefined || clears !== 0;
  // Decoding one text twice gives one result, so a check of the first holds for the second.
  const decoded = restores && inputs.length === 1 && site.args.length <= 1 ? inputs[0]?.taint : undefined;
  const key = decoded && `${decoded.key} ${api.member}`;
  const how = { clears, restores, key, vouches: preserves ? ~0 : 0, opaque: !addsNothing };
  return derivedFrom(run, at, inputs, how, type);
}

function applyEffects(call: LibraryCall, model: ApiModel): void {
  const { run, args, receiver } = call;
  if (receiver?.value.kind === 'thing') {
    const last = args.at(-1);
    if (model.remembers && last) store(run, receiver.value, NOTE + model.remembers, last.value);
    for (const { value } of model.absorbs ? args : []) {
      const taint = taintIn(run, value);
      if (taint) storeAlso(run, receiver.value, REST, unknownWith(taint));
    }
  }
  if (model.asserts) assume(run.state, rulesOut((args[0] ?? receiver)?.value.taint, model.asserts));
  if (model.aborts) run.state.alive = false;
}

const PASSIVE = new Set(['evaluate', 'like', 'vouches', 'type']);
const NO_MODEL: ApiModel = {};

function isInert(model: ApiModel): boolean {
  for (const key in model) if (!PASSIVE.has(key)) return false;
  return true;
}

export function callLibrary(run: Run, api: Api, site: CallSite): Value {
  const { model = NO_MODEL } = api;
  const call: LibraryCall = {
    run,
    at: site.at,
    method: site.method ?? api.member,
    receiver: site.receiver,
    args: site.args,
  };
  for (const sink of model.sinks ?? []) observeSink(call, api.name, sink);

  let result = model.evaluate?.(call);
  const isType = api.members.size > 0 || api.like !== undefined;
  if (!result && !isType && isInert(model)) return callUnknown(run, call.method, site);
  if (!result) {
    const { callback = [] } = model;
    runCallbacks(run, site, () => callback.map((parameter) => parameterValue(run, parameter, site.at) ?? UNKNOWN));
    result = resultOf(call, api, model, site);
  }
  applyEffects(call, model);
  if (!model.checks) return result;
  const subject = (site.args[0] ?? site.receiver)?.value.taint;
  return thingOf('scalar', {
    facts: { whenTrue: rulesOut(subject, model.checks & UNTRUSTED), whenFalse: NOTHING_KNOWN },
  });
}
