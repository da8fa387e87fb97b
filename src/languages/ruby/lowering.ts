import type * as Ir from '../../analysis/ir.ts';
import * as ir from '../../analysis/ir-builder.ts';
import type { Syntax } from '../../analysis/syntax.ts';
import type { Span } from '../../model/span.ts';

/** The name of the argument, and of the parameter, that holds a call's block. */
export const BLOCK = '%block';
/** The object that holds global and class variables. */
export const GLOBALS = '%globals';
/** Top-level methods are declared under their name with this before it, apart from the file's variables. */
export const TOP_LEVEL_METHOD = '#';
/** A method of the class itself has this before its name, if its objects have a method of that name too. */
export const STATIC = 'self.';

/** Errors whose messages tell of the program's insides. Those of a narrower class are mostly written for users. */
export const UNEXPECTED_ERROR =
  /\b(?:Exception|StandardError|SystemCallError|IOError|StatementInvalid|Errno|SQLite3|PG|Mysql2|Sequel)\b/;

/** The local variables of a method or block. A block sees those around it too. */
export interface Locals {
  names: Set<string>;
  outer?: Locals;
}

/** What is known at one point of a file while it is lowered. */
export interface Lowering {
  lower(node: Syntax | undefined): Ir.Node;
  locals: Locals;
  /** The full name of the class or module around this point. */
  namespace: string;
  method: { name: string; parameters: Ir.Parameter[] } | undefined;
  /** The method definitions that have become members of their class. */
  readonly hoisted: Set<Syntax>;
  readonly declares: Set<string>;
}

export type Lowerings = Record<string, (cx: Lowering, node: Syntax) => Ir.Node>;

/** A heredoc's body is a child of whatever node goes on past the line that opens it. */
export function childrenOf(node: Syntax | undefined): Syntax[] {
  return node?.all.filter(({ named, type }) => named && type !== 'heredoc_body' && type !== 'empty_statement') ?? [];
}

/** A span for what the source implies but does not write. */
export function implied({ start }: Span): Span {
  return { start, end: start };
}

export function self(at: Span): Ir.Name {
  return ir.name(implied(at), 'self');
}

export function isLocal({ locals }: Lowering, name: string): boolean {
  for (let scope: Locals | undefined = locals; scope; scope = scope.outer) if (scope.names.has(name)) return true;
  return false;
}

/** Lowers something with other locals, or in another class or method. */
export function within<Result>(
  cx: Lowering,
  change: Partial<Pick<Lowering, 'locals' | 'namespace' | 'method'>>,
  body: () => Result,
): Result {
  const { locals, namespace, method } = cx;
  Object.assign(cx, change);
  const result = body();
  Object.assign(cx, { locals, namespace, method });
  return result;
}

export function blockLocals(cx: Lowering): Locals {
  return { names: new Set(), outer: cx.locals };
}
