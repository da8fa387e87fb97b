import { type Api, memberOf } from '../../../analysis/library/api-graph.ts';
import type { Operand } from '../../../analysis/library/model.ts';
import { remembered } from '../../../analysis/library/operands.ts';
import { isExpression } from '../../../analysis/library/settings/surroundings.ts';
import { checkBinding } from '../../../analysis/solver/bindings.ts';
import { callFunction, type Invocation } from '../../../analysis/solver/calls.ts';
import { construct } from '../../../analysis/solver/classes.ts';
import { mapOf, store } from '../../../analysis/solver/containers.ts';
import { join } from '../../../analysis/solver/join.ts';
import { callLibrary, callUnknown } from '../../../analysis/solver/library-calls.ts';
import { elementOf, libraryMember, libraryValue, ownMember } from '../../../analysis/solver/members.ts';
import { resolveTarget } from '../../../analysis/solver/modules.ts';
import type { Run } from '../../../analysis/solver/run.ts';
import { hasRole, type Thing, TRUSTED, UNKNOWN, type Value } from '../../../analysis/solver/values.ts';
import { BLOCK, TOP_LEVEL_METHOD } from '../lowering.ts';
import { associationNamed } from '../models/active-record.ts';
import { blockOf, positional, withoutBlock, yieldTo } from './blocks.ts';
import { classOf, methodOf } from './objects.ts';

/** One method call. */
interface Message {
  run: Run;
  receiver: Operand;
  name: string;
  call: Invocation;
}

const RUNS_FUNCTION = /^(?:call|yield|\[\]|===)$/;
const ROUTE_HELPER = /^url_for$|(?<!file|full|expand|absolute|build|join)_(?:path|url)$/;
const SETTER = /\w=$/;
/** What every class has, including one that nothing is known about. */
const ON_ANY_CLASS = /^(?:===|send|public_send|method|(?:class|module|instance)_eval|const_get|tap|name|to_s)$/;

/** Named arguments that a method has no parameters for reach it as one hash. */
function argumentsFor(method: Value, call: Invocation): readonly Operand[] {
  if (call.args.every(({ name }) => name === undefined)) return call.args;
  const node = method.kind === 'thing' ? method.code?.node : undefined;
  const parameters = node?.op === 'closure' ? node.parameters : [];
  const named = call.args.filter(({ name }) => name !== undefined && name !== BLOCK);
  const isTaken = ({ name, spread }: Operand) =>
    spread ?? parameters.some((each) => each.name === name || each.rest === 'map');
  if (named.every(isTaken)) return call.args;
  const hash = { value: mapOf(named.map(({ name = '', value }) => [name, value])), at: call.at };
  return [...positional(call), hash, ...call.args.filter(({ name }) => name === BLOCK)];
}

function callOwn({ run, call }: Message, method: Thing, self: Value | undefined): Value {
  return callFunction(run, method, { ...call, self, args: argumentsFor(method, call) });
}

/** A model that says what reading a member gives stands for a reader method. */
function callModel({ run, receiver, name, call }: Message, api: Api): Value {
  const { source, type, constant } = api.model ?? {};
  const isReader = (source ?? type ?? constant) !== undefined && call.args.length === 0;
  if (isReader) return libraryValue(run, api, call.at, receiver.value.kind === 'thing' ? receiver.value : undefined);
  return callLibrary(run, api, { at: call.at, args: call.args, receiver, method: name });
}

function instantiate(message: Message, type: Thing): Value | undefined {
  const { run, receiver, call } = message;
  const inherited = libraryMember(type, 'new');
  if (type.role !== 'class') {
    if (inherited || !(type.api ?? type.role === 'imported')) return undefined;
    const site = { at: call.at, args: call.args, receiver, construct: true };
    return type.api
      ? callLibrary(run, type.api, site)
      : callUnknown(run, 'new', { ...withoutBlock(site), receiver: undefined });
  }
  const initializer = ownMember(run, type, 'initialize');
  if (!initializer) return inherited ? callModel(message, inherited) : construct(run, type, withoutBlock(call));
  return construct(run, type, { ...call, args: argumentsFor(initializer, call) });
}

function topLevelMethod({ run, name }: Message): Thing | undefined {
  const target = run.linker.global(TOP_LEVEL_METHOD + name, run.scope.path);
  const method = target && resolveTarget(run, target);
  return hasRole(method, 'function') ? method : undefined;
}

/** The framework whose methods a module of helpers, or a method outside any class, can count on. */
function contextOf({ run, receiver }: Message): Api | undefined {
  const name = classOf(receiver.value)?.code?.symbol;
  if (/(?:^|\/)app\/(?:controllers|helpers)\//.test(run.scope.path)) return run.apis.find('ActionController::Base');
  if (/(?:^|\/)app\/models\/concerns\//.test(run.scope.path)) return run.apis.find('ActiveRecord::Base');
  return name === undefined || /Helpers?(?:::|$)|Routes?(?:::|$)/.test(name)
    ? run.apis.find('Sinatra::Base')
    : undefined;
}

/** A call with no receiver can also mean a top-level method, a framework's helper or one of `Kernel`. */
function callFunctionally(message: Message): Value | undefined {
  const { run, receiver, name } = message;
  const method = topLevelMethod(message);
  if (method) return callOwn(message, method, receiver.value);
  const api = memberOf(contextOf(message), name) ?? memberOf(run.apis.find('Kernel'), name);
  return api && callModel(message, api);
}

function callOnThing(message: Message, thing: Thing): Value | undefined {
  const { run, name, call } = message;
  if (thing.role === 'function' && RUNS_FUNCTION.test(name)) return callOwn(message, thing, undefined);
  const model = remembered(thing, 'model');
  const holder = hasRole(model, 'class') && name !== 'new' ? model : thing;
  const method = holder.parents || holder.code ? methodOf(holder, name) : undefined;
  const api = libraryMember(thing, name);
  // A relation runs its model's class methods, but not those of the model's objects.
  if (method && (holder === thing || !api)) return callOwn(message, method, holder);
  const made = name === 'new' ? instantiate(message, thing) : undefined;
  if (made) return made;
  if (api) return callModel(message, api);

  const [argument] = call.args;
  if (SETTER.test(name) && argument && !memberOf(run.apis.any, name)) {
    store(run, thing, `@${name.slice(0, -1)}`, argument.value);
    return argument.value;
  }
  return argument ? undefined : ownMember(run, thing, `@${name}`);
}

/** Code that is not known may run its block with what it holds, and may give back the block's result. */
function callUnknownWithBlock({ run, receiver, name, call }: Message): Value {
  const { at } = call;
  const result =
    yieldTo({ run, ...call }, receiver.value.taint ? elementOf(run, receiver.value, at) : UNKNOWN) ?? UNKNOWN;
  return join([callUnknown(run, name, { at, receiver, args: withoutBlock(call).args }), result]);
}

/** Ruby's order of look-up. What it leaves open goes to the models that match by name alone. */
export function dispatch(run: Run, receiver: Operand, name: string, call: Invocation): Value | undefined {
  const message = { run, receiver, name, call };
  const { value, at } = receiver;
  const [argument] = call.args;
  if (argument && SETTER.test(name)) checkBinding(run, name.slice(0, -1), argument, call.at);

  const isImplicit = isExpression(at) && at.op === 'name' && at.name === 'self' && at.start === at.end;
  const found =
    (value.kind === 'thing' ? callOnThing(message, value) : undefined) ??
    (isImplicit ? callFunctionally(message) : undefined);
  if (found) return found;

  const isForeign = hasRole(value, 'imported') && !ON_ANY_CLASS.test(name);
  const core = isForeign ? undefined : memberOf(run.apis.find('Object'), name);
  if (core) return callModel(message, core);
  // Rails makes a helper for each route, and it encodes what it is given.
  if (ROUTE_HELPER.test(name) && (isImplicit || (!value.taint && call.args.length > 0))) return TRUSTED;
  const related = value.kind === 'thing' && !value.taint && !isForeign ? associationNamed(run, name) : undefined;
  if (related) return related;
  if (blockOf(call) && !memberOf(run.apis.any, name)) return callUnknownWithBlock(message);
  // A view's helper, or a method of a base that is not known, is a plain function of its arguments.
  return isImplicit && !memberOf(run.apis.any, name)
    ? callUnknown(run, name, { ...call, receiver: undefined })
    : undefined;
}
