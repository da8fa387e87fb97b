import type { Syntax } from '../../../analysis/syntax.ts';
import type { Draft } from '../../../edits/draft.ts';
import type { SqlCall, SqlParameter } from '../../../edits/emitter.ts';
import { indentationAt, laidOut, startsLine } from '../../../edits/layout.ts';
import { refuse } from '../../../edits/refused.ts';
import { contains } from '../../../model/span.ts';
import { callMethod } from './methods.ts';
import {
  assignedProperty,
  braced,
  createdType,
  functionAround,
  initialise,
  insertBeside,
  isCreation,
  LOOPS,
  statementOf,
} from './tree.ts';
import { useType } from './usings.ts';
import { literal } from './values.ts';
import { declarationOf, isLocal, typeOf } from './variables.ts';

// Parameters for ADO.NET, which are added to a command after it has its text.

/** The command that is given a query. */
interface Command {
  /** The `new` that makes it, or its adapter, if the query is given there. */
  creation: Syntax | undefined;
  /** The variable or property that holds it. */
  holder: Syntax | undefined;
  /** Code for the command itself. */
  code: string;
}

const PROVIDER_TYPE = /^(?!I?Db)\w+(?:Command|DataAdapter)$/;

/** A parameter's name as the query spells it. Where placeholders go by position, any name will do. */
export function keyOf({ name, marker = '@' }: SqlParameter): string {
  return literal((marker === '?' ? '@' : marker) + name);
}

export function unclear(): never {
  return refuse('sql-call-shape', 'It is not certain where this call takes its parameters. Bind the value by hand.');
}

function commandOf({ call, convention }: SqlCall): Command {
  const made = call.parent?.type === 'initializer_expression' && !isCreation(call) ? call.parent.parent : call;
  const parent = made?.parent;
  const assigned = parent?.type === 'assignment_expression' ? parent.field('left') : undefined;
  const stored = parent?.type === 'variable_declarator' ? parent.field('name') : assigned;
  const holder = made?.type === 'assignment_expression' ? made.field('left')?.field('expression') : stored;
  const isNamed = holder && /^[\w.]+$/.test(holder.text) && parent?.parent?.type !== 'initializer_expression';
  return {
    creation: isCreation(made) ? made : undefined,
    holder: isNamed ? holder : undefined,
    code: `${holder?.text}${convention.variant === 'adapter' ? '.SelectCommand' : ''}`,
  };
}

/** Whether the program itself does anything with the command's parameters. */
function hasParameters(call: SqlCall): boolean {
  const { creation, holder, code } = commandOf(call);
  const scope = isLocal(declarationOf(holder)) ? functionAround(call.call).text : call.call.source;
  return (holder !== undefined && scope.includes(`${code}.Parameters`)) || /\bParameters\b/.test(creation?.text ?? '');
}

const appends = (node: Syntax) =>
  node.child('+=') !== undefined || /\.CommandText\b/.test(node.field('right')?.text ?? '');

/** Whether the command can still hold the parameters of an earlier query, or of an earlier turn of a loop. */
function isReused({ call }: SqlCall, { holder, code }: Command): boolean {
  if (call.type !== 'assignment_expression' || call.parent?.type === 'initializer_expression') return false;
  const declaration = declarationOf(holder);
  const loop = call.enclosing(LOOPS);
  if (!declaration || !isLocal(declaration) || (loop && !contains(loop, declaration))) return true;
  if (!contains(functionAround(call), declaration)) return true;
  return new RegExp(`\\b${code}\\.Execute`).test(call.source.slice(declaration.end, call.start));
}

/** PostgreSQL gives a quoted literal the type that its place needs, and a parameter only if it is sent untyped. */
function untyped(draft: Draft, { convention }: SqlCall): string | undefined {
  return convention.dialect === 'postgres' ? `${useType(draft, 'NpgsqlTypes.NpgsqlDbType')}.Unknown` : undefined;
}

function statementsFor(draft: Draft, call: SqlCall, command: Command, parameters: readonly SqlParameter[]): string[] {
  const { holder, code: target } = command;
  const type = typeOf(holder) ?? '';
  const isConcrete = PROVIDER_TYPE.test(type) && !type.startsWith('Oracle');
  if (!isConcrete && (call.convention.dialect === 'postgres' || call.convention.variant === 'adapter')) unclear();
  const add = (name: string, value: string) =>
    isConcrete
      ? `${target}.Parameters.AddWithValue(${[name, untyped(draft, call) ?? [], value].flat().join(', ')});`
      : `${callMethod(draft, call.call, 'parameter', `${target}, ${name}, ${value}`)};`;
  return parameters.map((parameter) => {
    const { code, spread } = parameter;
    if (!spread) return add(keyOf(parameter), code);
    const each = draft.localName(['parameter', 'queryParameter'], functionAround(call.call), 'parameter');
    return braced(draft.file, `foreach (var ${each} in ${code})`, [add(`${each}.Key`, `${each}.Value`)]);
  });
}

function addInInitialiser(
  draft: Draft,
  call: SqlCall,
  creation: Syntax | undefined,
  parameters: readonly SqlParameter[],
): void {
  const type = (creation && createdType(creation)?.text) ?? '';
  const isPlain = PROVIDER_TYPE.test(type.replace(/^.*\./, '')) && call.convention.dialect !== 'postgres';
  if (!creation || !isPlain || parameters.some(({ spread }) => spread) || /\bParameters\b/.test(creation.text))
    unclear();
  const made = parameters.map(
    (each) => `new ${type.replace(/(?:Command|DataAdapter)$/, 'Parameter')}(${keyOf(each)}, ${each.code})`,
  );
  const item = `Parameters = { ${made.join(', ')} }`;
  initialise(draft, creation, call.convention.variant === 'adapter' ? `SelectCommand = { ${item} }` : item);
}

/** Refuses where the program's own use of the command would drop a new parameter, or be upset by it. */
function checkRoom(draft: Draft, { call }: SqlCall, { code }: Command, parameters: readonly SqlParameter[]): void {
  const scope = functionAround(call);
  const later = call.source.slice(call.end, scope.end);
  if (new RegExp(`\\b${code}\\.Parameters(?:\\.Clear|\\.RemoveAt|\\[\\w)|StoredProcedure`).test(later)) unclear();
  // Each append is planned alone, so two of them could choose one name for different values.
  const isAppendedTo = scope.findAll((node) => assignedProperty(node) === 'CommandText').some(appends);
  for (const { name } of parameters) {
    const key = `${code}@${name}`;
    const isTaken = new RegExp(`\\b${code}\\.Parameters[^;"]*"\\W?${name}"`, 'i').test(scope.text);
    if (isTaken || (isAppendedTo && draft.localName([key], scope, String(call.start)) !== key)) unclear();
  }
}

export function addToCommand(draft: Draft, call: SqlCall, parameters: readonly SqlParameter[]): void {
  const { file } = draft;
  const command = commandOf(call);
  const statement = statementOf(call.call);
  const body = statement?.type === 'using_statement' ? statement.field('body') : undefined;
  const first = body?.type === 'block' ? body.first : undefined;
  const isSimple = /^(?:local_declaration|expression)_statement$/.test(statement?.type ?? '');
  const endsStatement =
    isSimple && /^[\s;]*$/.test(file.text.slice((command.creation ?? call.call).end, statement?.end));
  if (!command.holder || (!first && !endsStatement)) return addInInitialiser(draft, call, command.creation, parameters);

  const isAgain = isReused(call, command);
  const isAppend = call.call.type === 'assignment_expression' && appends(call.call);
  if ((isAgain && (isAppend || hasParameters(call))) || (!call.named && (isAppend || hasParameters(call)))) unclear();
  checkRoom(draft, call, command, parameters);
  const lines = [
    ...(isAgain ? [`${command.code}.Parameters.Clear();`] : []),
    ...statementsFor(draft, call, command, parameters),
  ];
  if (!body || !first) return insertBeside(draft, call.call, 'after', lines.join('\n'));
  if (!startsLine(file, first.start)) return insertBeside(draft, first, 'before', lines.join('\n'));
  // Straight after the brace, above any comment on the first statement.
  draft.insert(body.start + 1, laidOut(file, `\n${lines.join('\n')}`, indentationAt(file, first.start)));
}
