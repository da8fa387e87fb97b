import type { Span } from '../../model/span.ts';
import type * as Ir from '../ir.ts';
import type { Api, ApiGraph } from '../library/api-graph.ts';
import type { Handler, Operand, SinkModel } from '../library/model.ts';
import type { Linker, Program, Semantics, Target } from '../semantics.ts';
import type { Memory } from './memory.ts';
import type { RouteTable } from './routes.ts';
import type { SinkRecord } from './sinks.ts';
import type { Mark, Outcome, State } from './state.ts';
import type { Summary } from './summaries.ts';
import type { Known, Position } from './taint.ts';
import type { Cell, Code, Scope, Thing, Value } from './values.ts';

/** Where jumps of one kind land. */
export interface Landing {
  mark: Mark;
  outcomes: Outcome[];
}

/** The API that receives what a handler returns, and the response object that it is called on. */
export interface Responder {
  api: Api;
  receiver: Operand | undefined;
}

/** One call of a function, or the top level of a file. */
export interface Frame {
  readonly node: Ir.Closure | Ir.Block;
  readonly symbol: string;
  readonly parent: Frame | undefined;
  readonly caller: Position | undefined;
  readonly depth: number;
  readonly returns: Landing;
  readonly responder: Responder | undefined;
  yielded: Value[] | undefined;
  breaks: Landing | undefined;
  continues: Landing | undefined;
}

/** One start of the program: a file's top level, a request, or a function called with unknown arguments. */
export interface Entry {
  readonly start: number;
  readonly path: string;
  readonly handler: Code | undefined;
  /** How to run this request again. */
  request: { target: Thing; handler: Handler } | undefined;
  /** A handler that is called through its decorators, and where its result goes. */
  wrapped: { node: Ir.Node; responder: Responder | undefined; hasRun: boolean } | undefined;
  /** The function that this entry is summarising. */
  readonly subject: Thing | undefined;
  /** Up to how many steps it follows calls that have no outside data or library object to pass. */
  readonly allowance: number;
  /** Before it met outside data, it used a summary where the arguments could have made a difference. */
  approximate: boolean;
  /** When it last passed over a call, which may have changed any member. */
  skipped: number;
  steps: number;
  /** Some source has been read. Until then no value needs a search for taint. */
  tainted: boolean;
  /** A request's data has been read. */
  exposed: boolean;
  /** A sink or route has been reached, so constant arguments can matter. */
  effective: boolean;
  /** Writes to members of outside data, by taint key. */
  written: Map<string, Cell> | undefined;
  /** The taint keys of strings that were joined from outside data, by their parts. */
  joined: Map<string, string> | undefined;
  /** What checks and escapers that could not be proved claim to have ruled out, on any path. */
  doubted: Known;
  throws: Landing | undefined;
  loops: number;
  /** In a loop over literals: the item of this turn, and the expression that takes it. */
  turn: { taker: Ir.Operator; item: Value } | undefined;
  /** How many branches a constant has decided. */
  pruned: number;
}

export interface FileInstance {
  scope: Scope;
  value: Thing;
}

/** The solver's working memory for one language of one project. */
export interface Run {
  readonly semantics: Semantics;
  readonly program: Program;
  readonly apis: ApiGraph;
  readonly linker: Linker;
  readonly state: State;
  frame: Frame;
  scope: Scope;
  entry: Entry;
  /** How deeply evaluations nest, across calls and entries. */
  depth: number;
  /** The steps left before requests are followed less far. It keeps a whole run linear in the program's size. */
  budget: number;

  readonly files: Map<string, FileInstance>;
  readonly imports: Map<string, Target>;
  readonly libraries: Map<string, Value>;
  readonly bindings: Map<string, readonly SinkModel[]>;
  /** Cells of lazy declarations, which are all read before any handler runs. */
  readonly lazy: Cell[];
  /** The first value made from each function. Each runs once as an entry. */
  readonly functions: Map<Ir.Closure, Thing>;
  readonly handlers: { target: Thing; handler: Handler }[];
  /** `callback`: run where it was passed. `typed`: given library objects by a caller. `handler`: run for a request. */
  readonly visits: Map<Ir.Closure, 'callback' | 'typed' | 'handler'>;
  readonly summaries: Map<Ir.Node, Summary>;
  /** Functions to summarise again, because one that they call has turned out to read a source. */
  readonly outdated: Thing[];
  readonly instances: Map<Thing, Thing>;
  /** The methods of the program's classes, by name. */
  readonly methods: Map<string, Thing[]>;
  readonly subclasses: Map<Thing, Thing[]>;

  /** By file, what its handlers leave in its variables. */
  readonly memories: Map<string, Memory>;

  readonly routes: RouteTable;
  readonly sinks: Map<string, SinkRecord>;
  /** Files in which a limit was reached, with the limit. */
  readonly incomplete: Map<string, string>;
}

export function here(run: Run, { start, end }: Span): Position {
  return { path: run.scope.path, start, end, caller: run.frame.caller };
}
