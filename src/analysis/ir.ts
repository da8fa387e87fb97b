import type { Span } from '../model/span.ts';

/**
 * The one intermediate form of every language. Every node is an expression and plain data, which nothing changes
 * once it is lowered. Names that start with `%` are temporaries.
 */
export type Node =
  | Constant
  | Name
  | Field
  | Assign
  | Call
  | Template
  | Operator
  | Collection
  | Closure
  | Class
  | Import
  | Typed
  | Block
  | Branch
  | Loop
  | Try
  | Jump
  | Unknown;

export type Primitive = string | number | boolean | null;

export interface Constant extends Span {
  op: 'constant';
  value: Primitive;
}

export interface Name extends Span {
  op: 'name';
  name: string;
}

/** `object.key` when the key is a string, `object[key]` when it is a node. */
export interface Field extends Span {
  op: 'field';
  object: Node;
  key: string | Node;
}

export interface Assign extends Span {
  op: 'assign';
  target: Name | Field;
  value: Node;
  /**
   * `local` binds the name in the current scope. `lazy` does too, before the block's other statements, and evaluates
   * the value when it is first read: for imports, hoisted functions and declarations whose order does not matter.
   */
  declare?: 'local' | 'lazy';
}

export interface Argument {
  value: Node;
  name?: string;
  spread?: 'list' | 'map';
}

export interface Call extends Span {
  op: 'call';
  callee: Node;
  args: Argument[];
  /** Written with `new`. */
  construct?: true;
}

/** Concatenation, interpolation or formatting. Literal text is a constant part. */
export interface Template extends Span {
  op: 'template';
  parts: Node[];
  /** Written with `+`, so it may add numbers or join lists. */
  sum?: true;
}

export type OperatorName =
  | 'not'
  | 'and'
  | 'or'
  /** The first operand unless it is null. */
  | 'coalesce'
  | '=='
  | '!='
  | '<'
  | '<='
  | '>'
  | '>='
  /** The first operand is a member, key or substring of the second. */
  | 'in'
  | '-'
  | '*'
  | '/'
  /** Division of whole numbers. */
  | '//'
  | '%'
  /** Any other operation whose result is a number or a boolean. */
  | 'numeric'
  /** The name of the operand's type, to be compared. */
  | 'typeof'
  /** Any one of the operands. */
  | 'either'
  /** Some value, or some key, of a collection. `iterate` is a key of a map and a value of anything else. */
  | 'element'
  | 'key'
  | 'iterate'
  /** A module's default export, or else the module. */
  | 'default'
  /** Makes the operand's members visible as names in this file. */
  | 'include'
  /** The error that a handler has caught. */
  | 'caught'
  /** The receiver, seen through the bases of the class that defines the current method. */
  | 'super';

export interface Operator extends Span {
  op: 'operator';
  operator: OperatorName;
  operands: Node[];
}

export interface Entry {
  key?: string | Node;
  value: Node;
  spread?: true;
}

export interface Collection extends Span {
  op: 'collection';
  kind: 'list' | 'map';
  entries: Entry[];
}

export interface Parameter extends Span {
  name: string;
  type?: Node;
  fallback?: Node;
  /** Gathers the remaining positional or named arguments. */
  rest?: 'list' | 'map';
  annotations?: Node[];
}

export interface Closure extends Span {
  op: 'closure';
  /** Empty for an anonymous function. */
  name: string;
  parameters: Parameter[];
  /** The name by which the body knows its receiver. Absent when it has none, or inherits it. */
  receiver?: string;
  /** Absent for an abstract method. Only a `return` gives a result. */
  body?: Node;
  returns?: Node;
  /** Decorators or attributes: each a call or a plain reference. */
  annotations?: Node[];
  /** A `getter` runs when it is read. A `static` method gets the class as its receiver. */
  kind?: 'getter' | 'static';
}

export interface Member extends Span {
  name: string;
  value?: Node;
  type?: Node;
  /** Evaluated for each new object, with the object bound to this name. Otherwise it belongs to the class. */
  perInstance?: string;
}

export interface Class extends Span {
  op: 'class';
  name: string;
  bases: Node[];
  members: Member[];
  annotations?: Node[];
  /** If this is a class already, the members are added to it. */
  reopens?: Node;
}

export interface Import extends Span {
  op: 'import';
  module: string;
}

/** A cast, or a value with a declared type. */
export interface Typed extends Span {
  op: 'typed';
  type: Node;
  value: Node;
}

/** Its value is that of its last node. */
export interface Block extends Span {
  op: 'block';
  body: Node[];
  scoped?: true;
  /** A `break` inside leaves this block. */
  breakable?: true;
}

export interface Branch extends Span {
  op: 'branch';
  test: Node;
  consequent: Node;
  alternative?: Node;
}

/** Runs its body any number of times. Without a test it goes over a collection. */
export interface Loop extends Span {
  op: 'loop';
  test?: Node;
  body: Node;
}

export interface Try extends Span {
  op: 'try';
  body: Node;
  handlers: Node[];
  cleanup?: Node;
}

export interface Jump extends Span {
  op: 'jump';
  kind: 'return' | 'throw' | 'break' | 'continue' | 'yield';
  value?: Node;
}

/** A value about which nothing is known but that it may hold its operands. */
export interface Unknown extends Span {
  op: 'unknown';
  operands: Node[];
  /** The grammar's name for a construct that the front end does not know. */
  syntax?: string;
}

export interface Module {
  body: Block;
  /** The package or namespace that the file declares, in languages that link by it. */
  namespace?: string;
  /** The top-level names that other files can use without importing this one. */
  declares?: string[];
}
