import type { Syntax } from '../../../analysis/syntax.ts';
import type { Draft } from '../../../edits/draft.ts';
import type { SqlParameter } from '../../../edits/emitter.ts';
import { endsLine, indentationAt, laidOut, lineEnd, startsLine } from '../../../edits/layout.ts';
import { refuse } from '../../../edits/refused.ts';
import { noRoom, statementOf } from './tree.ts';
import { localName } from './variables.ts';

export function unclear(): never {
  return refuse('sql-call-shape', 'It is not certain where this call takes its parameters. Bind the value by hand.');
}

/** PostgreSQL works out the type of a parameter that is passed with this, as it does that of a quoted literal. */
export const UNTYPED = /, (?:java\.sql\.)?Types\.OTHER$/;

function setter(statement: string, position: string, code: string): string {
  const method = UNTYPED.test(code) ? 'setObject' : code.startsWith('Integer.parseInt(') ? 'setInt' : 'setString';
  return `${statement}.${method}(${position}, ${code});`;
}

/** Statements that set new parameters, on a statement that has `own` already. */
export function settersFor(
  draft: Draft,
  near: Syntax,
  statement: string,
  parameters: readonly SqlParameter[],
  own = 0,
): string {
  const before = ({ after }: SqlParameter) => (after === 'all' ? own : after);
  if (!parameters.some(({ spread }) => spread)) {
    return parameters.map((each, index) => setter(statement, String(before(each) + index + 1), each.code)).join('\n');
  }
  if (parameters.some((each) => before(each) !== own)) unclear();
  const nameFor = (...wanted: string[]) => localName(draft, near, wanted);
  const [index, value] = [nameFor('index', 'position'), nameFor('value', 'parameter')];
  const lines = parameters.map(({ code, spread }) =>
    spread
      ? `for (Object ${value} : ${code}) {\n\t${statement}.setObject(${index}++, ${value});\n}`
      : setter(statement, `${index}++`, code),
  );
  return [`int ${index} = ${own + 1};`, ...lines].join('\n');
}

/** The `try` whose resource a node is the value of. */
export function resourceHolding(value: Syntax): Syntax | undefined {
  return value.parent?.type === 'resource' ? value.parent : undefined;
}

/**
 * Starts the body of a `try` with some statements. A result set that is its last resource must come after them, so it
 * moves into the body, as `moved`. It is still closed, with its statement.
 */
export function startBody(draft: Draft, resource: Syntax, code: string, moved?: string): void {
  const { file } = draft;
  const resources = resource.parent?.children ?? [];
  const [next, ...others] = resources.slice(resources.indexOf(resource) + 1);
  const body = resource.parent?.parent?.field('body');
  if (
    !body ||
    others.length > 0 ||
    (next && !/^(?:var|(?:java\.sql\.)?ResultSet)$/.test(next.field('type')?.text ?? ''))
  )
    unclear();
  if (next) draft.replace({ start: resource.end, end: next.end }, '');
  const all = next ? `${code}\n${moved ?? next.text};` : code;
  const first = body.first;
  if (!first || !startsLine(file, first.start) || !endsLine(file, body.start + 1)) noRoom();
  const indentation = indentationAt(file, first.start);
  draft.insert(lineEnd(file, body.start), file.eol + indentation + laidOut(file, all, indentation));
}

/** Puts statements right after the declaration, assignment or resource whose value a node is. */
export function afterCreation(draft: Draft, value: Syntax, code: string): void {
  const resource = resourceHolding(value);
  const statement = statementOf(value);
  if (resource) return startBody(draft, resource, code);
  if (!statement || statement !== value.parent?.parent || statement.children.at(-1) !== value.parent) noRoom();
  draft.insertLinesAfter(statement, code);
}
