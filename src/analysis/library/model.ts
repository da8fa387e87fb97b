import type { SinkFact } from '../../model/sink-fact.ts';
import type { Site, Span } from '../../model/span.ts';
import type { WeaknessId } from '../../model/weakness-id.ts';
import type { SourceKind } from '../hazards.ts';
import type * as Ir from '../ir.ts';
import type { Run } from '../solver/run.ts';
import type { Thing, Value } from '../solver/values.ts';

/**
 * Library knowledge, keyed by API name: the library, then members, joined by dots.
 *
 * - `{a,b}` in a key stands for each of its alternatives. A key may appear in several tables; its sinks add up.
 * - A class and its objects share a name. Calling a capitalised name gives an object of that type.
 * - `Type.member=` is called with the value when the member is assigned. `Type.[]=` is called with the key and the
 *   value for any other write. `Type.[]` describes the type's elements, and `Type.*` each member that has no model.
 * - `*.method` applies to receivers of unknown type. Its sinks match by name alone, so they are never fixed.
 */
export type Models = Record<string, ApiModel>;

/** An argument by position (from the end if negative) or by name, or the receiver. */
export type Slot = number | 'receiver' | (string & {});

export interface ApiModel {
  /** Takes members, and any behaviour that is not given here, from another API. */
  like?: string;
  /** Reading it gives a value of this type. */
  type?: string;
  /** Reading it gives this value. */
  constant?: Ir.Primitive;
  /** Reading it gives outside data. */
  source?: SourceKind;
  /** Reading it is a call with no arguments, whose receiver is the object that it is read from. */
  getter?: true;
  /** A number or a boolean: as a type, as a property and as the result of a call. */
  scalar?: true;
  /** As a member of outside data: a check of this part also rules these hazards out for the whole. */
  vouches?: number;

  /** The type of a call's result, or `receiver` for chained calls. */
  returns?: string;
  /** Calling it gives outside data. */
  returnsSource?: SourceKind;
  /**
   * The inputs whose taint the result holds. Unless given: all of them for a sanitiser, a decoder or a plain
   * transformation, and none for an API that has sinks or a result type.
   */
  passes?: readonly Slot[] | 'all';
  /** Hazards that the result has lost, or that a property lacks. */
  clears?: number;
  /** Hazards that the result regains. */
  restores?: number;
  /** The result is its input in another spelling: a check of one holds for the other, and it adds no syntax. */
  preserves?: true;
  /** A truthy result rules these hazards out for the first argument, or for the receiver if there is none. */
  checks?: number;
  /** As `checks`, for a call that throws otherwise. */
  asserts?: number;
  /** The receiver keeps the arguments' taint. */
  absorbs?: true;
  /** The receiver keeps the last argument under this name, for `remembered` to read. */
  remembers?: string;
  /** It never returns. */
  aborts?: true;
  /** What the parameters of a function argument are. */
  callback?: readonly (ParameterModel | undefined)[];
  sinks?: readonly SinkModel[];
  /** Behaviour that the fields above cannot state. Without a result, they apply. Sinks are checked before it. */
  evaluate?: (call: LibraryCall) => Value | undefined;
}

export interface SinkModel {
  weakness: WeaknessId;
  /** The argument that matters: the first slot that the call fills. A setting may have none. */
  at?: readonly Slot[] | ((call: LibraryCall) => Operand | undefined);
  /** The call is a sink only when this holds. */
  when?: (call: LibraryCall) => boolean;
  /** The call is a safe form: always, or when this holds. The gate looks for these. */
  safe?: true | ((call: LibraryCall) => boolean);
  /** Overrides the hazards that the weakness and the value's place in the string would give. */
  hazards?: number;
  /** The call is a flaw whatever flows into it. Weaknesses that have no hazards are always so. */
  setting?: true;
  /**
   * The flaw is where the value was made, not here: a token's weak generator, say. That call must itself be a sink of
   * the same weakness, with no `at`. It is then reported once a value from it gets here.
   */
  blamesSource?: true;
  /** It is mostly given what was read back from a store, so a value of unknown origin is judged by its name. */
  showsStored?: true;
  /** Where the object that the call uses was made, if a fix belongs there. */
  madeAt?: (call: LibraryCall) => Site | undefined;
  convention?: SinkFact['convention'];
  /** The convention follows from the arguments, so only the calls that bring outside data decide it. */
  dependsOnCall?: true;
}

/** Makes sinks of names: a variable, member, map key or named argument is "called" with the value it is given. */
export interface BindingRule {
  name: RegExp;
  sinks: readonly SinkModel[];
}

export interface Operand {
  value: Value;
  at: Span;
  name?: string;
  /** Stands for any number of arguments. */
  spread?: true;
}

export interface LibraryCall {
  run: Run;
  at: Span;
  /** The last part of the API's name. */
  method: string;
  receiver: Operand | undefined;
  args: readonly Operand[];
}

export interface ParameterModel {
  type?: string;
  source?: SourceKind;
  /** The framework converts the value to the parameter's declared type. */
  converted?: true;
  /** A function whose result the framework passes. */
  provider?: Value;
  value?: Value;
}

export interface RouteModel {
  /** The application, router or blueprint, through which mounts and prefixes are found. */
  router?: Value;
  method: string;
  pattern: string;
  behindLogin?: boolean;
}

/** How a framework calls a function. */
export interface Handler {
  parameters: readonly (ParameterModel | undefined)[];
  /** An API that is called with each value that the function returns. */
  returns?: string;
  /** The parameter that is that API's receiver. */
  response?: number;
  routes?: readonly RouteModel[];
  /** What the framework does to the receiver first, such as filling its properties from the request. */
  prepare?: (self: Value) => void;
  /** Functions that the framework runs first, for each request. */
  before?: () => readonly Value[];
  /** The program's own decorators, innermost first, whose wrappers the framework calls in the function's place. */
  decorators?: readonly Ir.Node[];
  /** Counts the times that it runs again, because data which it reads has since been found to be outside data. */
  rerun?: number;
  /** Based on names alone, so it gives way once a caller has shown the real types. */
  guessed?: true;
}

export interface Annotation {
  /** The modelled API, if it has one. */
  api: string | undefined;
  /** The last name as written. */
  name: string;
  receiver: Value | undefined;
  args: readonly Operand[];
}

export interface ParameterView {
  node: Ir.Parameter;
  type: Value | undefined;
  /** Its annotations, and its default value if that is a call. */
  annotations: readonly Annotation[];
}

/** A function as entry rules see it. The parts that take work are computed on demand. */
export interface FunctionView {
  run: Run;
  path: string;
  node: Ir.Closure;
  annotations: readonly Annotation[];
  parameters(): ParameterView[];
  owner(): { name: string; value: Thing; annotations: Annotation[]; libraryBases: string[] } | undefined;
}

export type EntryRule = (view: FunctionView) => Handler | undefined;

/** The same sinks, for an API at which the usual codemods would be wrong. `reason` is the sentence that says why. */
export function fixedByHand(reason: string, sinks: readonly SinkModel[] = []): SinkModel[] {
  return sinks.map((sink) => ({ ...sink, convention: { byHand: reason } }));
}
