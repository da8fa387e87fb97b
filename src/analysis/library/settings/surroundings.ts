import { contains, type Span } from '../../../model/span.ts';
import type * as Ir from '../../ir.ts';
import { walk } from '../../ir-walk.ts';
import type { Frame } from '../../solver/run.ts';
import type { LibraryCall } from '../model.ts';

// What a program's names say about the purpose of a call. Names are given as lower-case words with a space between
// them, so `resetToken`, `RESET_TOKEN` and `reset-token` all match /\breset token\b/. A comma separates two names.

const MAX_NAME_LENGTH = 60;
const MAX_CALLERS = 2;
const MAX_STATEMENTS = 2000;

export function wordsOf(name: string): string {
  return name
    .slice(-MAX_NAME_LENGTH)
    .replace(/([a-z\d])([A-Z])|([A-Z])([A-Z][a-z])/g, '$1$3 $2$4')
    .replace(/[^a-zA-Z\d]+/g, ' ')
    .trim()
    .toLowerCase();
}

/** The span of an operand or call is its expression, unless a model made the operand up. */
export function isExpression(span: Span): span is Ir.Node {
  return 'op' in span;
}

/** The last name in `a`, `a.b` or `a["b"]`. */
export function lastName(node: Ir.Node): string {
  if (node.op === 'name') return node.name;
  if (node.op !== 'field') return '';
  if (typeof node.key === 'string') return node.key;
  return node.key.op === 'constant' ? String(node.key.value) : '';
}

function namesAt(node: Ir.Node): string[] {
  if (node.op === 'constant') return typeof node.value === 'string' && !node.value.includes(' ') ? [node.value] : [];
  if (node.op === 'call') return node.args.flatMap(({ name }) => name ?? []);
  if (node.op === 'collection') return node.entries.flatMap(({ key }) => (typeof key === 'string' ? key : []));
  return [lastName(node)];
}

/** Every name in an expression, and every literal that could be one. */
export function wordsIn(root: Ir.Node): string {
  const names = new Set<string>();
  walk(root, (node) => {
    for (const name of namesAt(node)) names.add(name);
  });
  return [...names].map(wordsOf).join(', ');
}

const statementsByBody = new WeakMap<Ir.Node, Ir.Node[]>();

/** The assignments, calls and returns of a function, outermost first. */
export function statementsOf({ node: root }: Frame): Ir.Node[] {
  const known = statementsByBody.get(root);
  if (known) return known;
  const statements: Ir.Node[] = [];
  walk(root, (node, ancestors) => {
    const isStatement = node.op === 'assign' || node.op === 'call' || node.op === 'jump';
    const isOwn = () => !ancestors.some((each) => each !== root && (each.op === 'closure' || each.op === 'class'));
    const defines = node.op === 'assign' && (node.value.op === 'closure' || node.value.op === 'class');
    if (isStatement && !defines && statements.length < MAX_STATEMENTS && isOwn()) statements.push(node);
  });
  statementsByBody.set(root, statements);
  return statements;
}

/** The name of the function that is running, without those of its class and of outer functions. */
export function functionWords({ symbol }: Frame): string {
  return wordsOf(symbol.slice(symbol.lastIndexOf('.') + 1));
}

function wordsNear(frame: Frame, at: Span, callers: number): string {
  const statement = statementsOf(frame).find((each) => contains(each, at));
  const own = `${functionWords(frame)}, ${statement ? wordsIn(statement) : ''}`;
  const { parent, caller } = frame;
  return parent && caller && callers > 0 ? `${own}, ${wordsNear(parent, caller, callers - 1)}` : own;
}

/** The names in a call's statement and that of its function, and the same for the calls that led there. */
export function nearWords({ run, at }: LibraryCall): string {
  return wordsNear(run.frame, at, MAX_CALLERS);
}

/** The names in the conditions under which a call runs, within its function. */
export function conditionWords({ run, at }: LibraryCall): string {
  const tests: Ir.Node[] = [];
  walk(run.frame.node, (node) => {
    if (node.op === 'branch' && contains(node, at) && !contains(node.test, at)) tests.push(node.test);
  });
  return tests.map(wordsIn).join(', ');
}

const wordsByBody = new WeakMap<Ir.Node, string>();

/** All the names in a call's function, with those of its class. The top level of a file has no one purpose. */
export function widerWords({ run }: LibraryCall): string {
  const { node, symbol } = run.frame;
  if (node.op !== 'closure') return '';
  let words = wordsByBody.get(node);
  if (words === undefined) wordsByBody.set(node, (words = node.body ? wordsIn(node.body) : ''));
  return `${wordsOf(symbol)}, ${words}`;
}
