import type { Span } from '../model/span.ts';
import { interned } from './interned.ts';
import type * as Ir from './ir.ts';
import type { Syntax } from './syntax.ts';

export function constant({ start, end }: Span, value: Ir.Primitive): Ir.Constant {
  return { op: 'constant', start, end, value };
}

export function name({ start, end }: Span, identifier: string): Ir.Name {
  return { op: 'name', start, end, name: identifier.startsWith('%') ? identifier : interned(identifier) };
}

export function field({ start, end }: Span, object: Ir.Node, key: string | Ir.Node): Ir.Field {
  return { op: 'field', start, end, object, key: typeof key === 'string' ? interned(key) : key };
}

/** `a.b.c`, starting from `root`. */
export function fieldPath(at: Span, root: Ir.Node, keys: readonly string[]): Ir.Node {
  return keys.reduce<Ir.Node>((object, key) => field(at, object, key), root);
}

export function assign(at: Span, target: Ir.Name | Ir.Field, value: Ir.Node, declare?: 'local' | 'lazy'): Ir.Assign {
  return { op: 'assign', start: at.start, end: at.end, target, value, declare };
}

export function declare(at: Span, identifier: string, value: Ir.Node, how: 'local' | 'lazy' = 'local'): Ir.Assign {
  return assign(at, name(at, identifier), value, how);
}

export function call({ start, end }: Span, callee: Ir.Node, args: Ir.Argument[], construct?: true): Ir.Call {
  return { op: 'call', start, end, callee, args, construct };
}

export function methodCall(at: Span, receiver: Ir.Node, method: string, args: Ir.Node[]): Ir.Call {
  return call(
    at,
    field(at, receiver, method),
    args.map((value) => ({ value })),
  );
}

export function template({ start, end }: Span, parts: Ir.Node[], sum?: true): Ir.Template {
  return { op: 'template', start, end, parts, sum };
}

export function operator({ start, end }: Span, operatorName: Ir.OperatorName, ...operands: Ir.Node[]): Ir.Operator {
  return { op: 'operator', start, end, operator: operatorName, operands };
}

export function collection({ start, end }: Span, kind: 'list' | 'map', entries: Ir.Entry[]): Ir.Collection {
  return { op: 'collection', start, end, kind, entries };
}

export function list(at: Span, values: Ir.Node[]): Ir.Collection {
  return collection(
    at,
    'list',
    values.map((value) => ({ value })),
  );
}

export function importOf({ start, end }: Span, module: string): Ir.Import {
  return { op: 'import', start, end, module };
}

export function typed(at: Span, type: Ir.Node | undefined, value: Ir.Node): Ir.Node {
  return type ? { op: 'typed', start: at.start, end: at.end, type, value } : value;
}

export function block({ start, end }: Span, body: Ir.Node[], scoped?: true): Ir.Block {
  return { op: 'block', start, end, body, scoped };
}

export function branch({ start, end }: Span, test: Ir.Node, consequent: Ir.Node, alternative?: Ir.Node): Ir.Branch {
  return { op: 'branch', start, end, test, consequent, alternative };
}

export function loop({ start, end }: Span, test: Ir.Node | undefined, body: Ir.Node): Ir.Loop {
  return { op: 'loop', start, end, test, body };
}

export function attempt({ start, end }: Span, body: Ir.Node, handlers: Ir.Node[], cleanup?: Ir.Node): Ir.Try {
  return { op: 'try', start, end, body, handlers, cleanup };
}

export function jump({ start, end }: Span, kind: Ir.Jump['kind'], value?: Ir.Node): Ir.Jump {
  return { op: 'jump', start, end, kind, value };
}

export function unknown({ start, end }: Span, operands: Ir.Node[] = [], syntax?: string): Ir.Unknown {
  return { op: 'unknown', start, end, operands, syntax };
}

/** Evaluates `value` once and lets `use` refer to it any number of times. */
export function withTemporary(at: Span, value: Ir.Node, use: (held: Ir.Name) => Ir.Node[]): Ir.Block {
  const held = name(value, `%${at.start}-${at.end}`);
  return block(at, [assign(at, held, value, 'local'), ...use(held)]);
}

export interface SwitchCase {
  at: Span;
  /** Empty for the default case. */
  tests: Ir.Node[];
  body: Ir.Node[];
}

const MAX_FALL_THROUGH = 4;

function endsInJump(body: readonly Ir.Node[]): boolean {
  const last = body.at(-1);
  return last?.op === 'block' ? endsInJump(last.body) : last?.op === 'jump';
}

/** A `switch` whose cases fall through until a jump. Each case gets a copy of those that it falls into. */
export function fallThroughSwitch(at: Span, cases: readonly SwitchCase[]): Ir.Block {
  const arms: Ir.Node[] = [];
  const otherwise: Ir.Node[] = [];
  let waiting: SwitchCase[] = [];
  for (const [index, current] of cases.entries()) {
    waiting.push(current);
    if (current.body.length === 0) continue;
    const following = cases.slice(index, index + MAX_FALL_THROUGH);
    const last = following.findIndex(({ body }) => endsInJump(body));
    const body = following.slice(0, last < 0 ? undefined : last + 1).flatMap((each) => each.body);
    const arm = block(current.at, [...body, jump(current.at, 'break')]);
    if (waiting.some(({ tests }) => tests.length === 0)) otherwise.push(arm);
    else arms.push(branch(current.at, operator(current.at, 'or', ...waiting.flatMap(({ tests }) => tests)), arm));
    waiting = [];
  }
  return { op: 'block', start: at.start, end: at.end, body: [...arms, ...otherwise], scoped: true, breakable: true };
}

export type Lowerings = Record<string, (node: Syntax) => Ir.Node>;

/** Lowers a node by its type. Syntax that the table lacks passes taint on and is counted. */
export function lowerBy(table: ReadonlyMap<string, (node: Syntax) => Ir.Node>, node: Syntax | undefined): Ir.Node {
  if (!node) return unknown({ start: 0, end: 0 });
  const lower = table.get(node.type);
  if (lower) return lower(node);
  const operands = node.children.map((child) => lowerBy(table, child));
  return unknown(node, operands, node.type);
}
