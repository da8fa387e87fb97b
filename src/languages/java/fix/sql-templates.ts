import type { Syntax } from '../../../analysis/syntax.ts';
import type { Draft } from '../../../edits/draft.ts';
import type { ExistingParameters, SqlCall, SqlParameter } from '../../../edits/emitter.ts';
import { useType } from './imports.ts';
import { UNTYPED, unclear } from './jdbc-setters.ts';
import { argumentsOf, methodOf } from './tree.ts';
import { originOf, typeOf } from './variables.ts';

// Parameters for JdbcTemplate and for methods that wrap it, which take them as their last arguments.

const TAKES_MAPPER = /^query(?:ForObject|ForStream)?$/;

function mayBeCallback(node: Syntax): boolean {
  const isWritten =
    /^(?:lambda_expression|method_reference|class_literal)$/.test(node.type) || node.child('class_body');
  return Boolean(isWritten) || /mapper|extractor|handler|setter|^Class$/i.test(typeOf(node) ?? node.text);
}

/** The item that new parameters follow, and those that are there already. */
function openingOf({ call, query, convention }: SqlCall): { after: Syntax | undefined; given: Syntax[] } {
  const all = argumentsOf(call);
  const rest = all.slice(all.indexOf(query) + 1);
  const [second] = rest;
  const array = second?.type === 'array_creation_expression' ? second.field('value') : undefined;
  if (array?.first && typeOf(second) === 'Object[]' && !rest.slice(1).some((each) => typeOf(each) === 'int[]')) {
    return { after: undefined, given: array.children };
  }
  const hasMapper =
    convention.variant === 'template' && (TAKES_MAPPER.test(methodOf(call)) || second?.type === 'class_literal');
  const given = rest.slice(Number(hasMapper));
  if (
    given.some(mayBeCallback) ||
    (typeOf(second)?.endsWith('[]') === true && hasMapper) ||
    (convention.binding !== 'spread' && given.length > 0)
  )
    unclear();
  // Two arrays are the values and their SQL types.
  if (given.length > 1 && given.some((each) => typeOf(each)?.endsWith('[]'))) unclear();
  return { after: hasMapper ? second : query, given };
}

const isPacked = (node: Syntax) =>
  methodOf(node) === 'toArray' ||
  typeOf(node)?.endsWith('[]') === true ||
  (node.type === 'identifier' && !typeOf(node));

export function existingInTemplate(call: SqlCall): ExistingParameters {
  const { given } = openingOf(call);
  const [only] = given;
  if (only && given.length === 1 && isPacked(only)) {
    return only.type === 'identifier' ? { kind: 'variable', name: only.text } : { kind: 'other' };
  }
  return only ? { kind: 'written', count: given.length } : { kind: 'none' };
}

/** Whether a variable is an array rather than a collection. The planner gives its name alone, so all of that name must agree. */
export function isArrayNamed({ file }: Draft, name: string): boolean {
  const declared = file.root.findAll(
    (node) => node.role === 'name' && node.text === name && !node.parent?.type.startsWith('method_'),
  );
  const kinds = new Set(declared.map((node) => typeOf(node)?.endsWith('[]')));
  if (kinds.size > 1 || kinds.has(undefined) || name.includes('.')) unclear();
  return kinds.has(true);
}

function objectCode(draft: Draft, code: string): string {
  if (!UNTYPED.test(code)) return code;
  const type = useType(draft, 'org.springframework.jdbc.core.SqlParameterValue');
  return `new ${type}(${useType(draft, 'java.sql.Types')}.OTHER, ${code.replace(UNTYPED, '')})`;
}

/** `execute` takes no parameters. `update` does, and runs the statements that change rows just as well. */
function executeAsUpdate(draft: Draft, { call, query }: SqlCall): void {
  const name = call.field('name');
  const text = originOf(query)?.text ?? '';
  const changesRows = /^"+\s*(?:insert|update|delete)\b/i.test(text) && !/\breturning\b/i.test(text);
  if (!name || !changesRows || argumentsOf(call).length > 1) unclear();
  draft.replace(name, 'update');
}

export function passToTemplate(draft: Draft, call: SqlCall, parameters: readonly SqlParameter[]): void {
  const isWrapper = call.convention.variant === 'wrapper';
  if (isWrapper && parameters.some(({ code }) => UNTYPED.test(code))) unclear();
  if (!isWrapper && methodOf(call.call) === 'execute') executeAsUpdate(draft, call);
  const { after, given } = openingOf(call);
  const { kind } = existingInTemplate(call);
  const [first] = parameters;
  const last = given.at(-1) ?? after;
  if (!last || (kind !== 'none' && kind !== 'written')) unclear();
  if (first && parameters.some(({ spread }) => spread)) {
    if (kind !== 'none' || parameters.length > 1) unclear();
    return draft.insertItemAfter(
      last,
      isArrayNamed(draft, first.code) ? `(Object[]) ${first.code}` : `${first.code}.toArray()`,
    );
  }
  const codesWhere = (test: (after: SqlParameter['after']) => boolean) =>
    parameters
      .filter((each) => test(each.after))
      .map(({ code }) => objectCode(draft, code))
      .join(', ');
  for (const [index, item] of given.entries()) {
    const before = codesWhere((position) => position === index);
    if (before) draft.insertItemBefore(item, before);
  }
  const rest = codesWhere((position) => position === 'all' || position >= given.length);
  if (rest) draft.insertItemAfter(last, rest);
}
