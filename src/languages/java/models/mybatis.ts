import type { LibraryCall, Models, Operand } from '../../../analysis/library/model.ts';
import { stringAt } from '../../../analysis/library/operands.ts';
import { sqlSink } from '../../../analysis/library/sql.ts';
import type { Program } from '../../../analysis/semantics.ts';
import { readMember } from '../../../analysis/solver/members.ts';
import { concatenate } from '../../../analysis/solver/strings.ts';
import { constantOf, hasRole, UNKNOWN, type Value } from '../../../analysis/solver/values.ts';
import { MAPPER_METHOD } from '../lower-mappers.ts';
import { withoutComments } from './web-xml.ts';

const STATEMENT = /<(select|insert|update|delete)\s[^<>]*?\bid=["'](\w+)["'][^<>]*>/g;

const statementsByProgram = new WeakMap<Program, Map<string, string>>();

/** The statements of the project's mapper files, by `Interface.method`. Every conditional part is kept. */
function readStatements({ manifests }: Program): Map<string, string> {
  const statements = new Map<string, string>();
  for (const [path, text] of manifests) {
    const xml = path.endsWith('.xml') ? withoutComments(text) : '';
    const type = /<mapper\s+namespace=["'](?:\w+\.)*(\w+)["']/.exec(xml)?.[1];
    const starts = type ? [...xml.matchAll(STATEMENT)] : [];
    for (const [index, { 0: tag, 1: element, 2: id, index: start }] of starts.entries()) {
      const [body = ''] = xml.slice(start + tag.length, starts[index + 1]?.index).split(`</${element}>`, 1);
      statements.set(`${type}.${id}`, body.replace(/<\/?[a-z][^<>]*>/g, ' '));
    }
  }
  return statements;
}

/** An expression starts with a parameter's name, or with a property of the only parameter. */
function valueOf({ run, at, args }: LibraryCall, expression: string): Value {
  const parameters = args.slice(2);
  const path = expression.trim().split('.');
  const named = parameters.find(({ name }) => name === path[0]);
  const [only] = parameters.length === 1 ? parameters : [];
  const root = (named ?? only)?.value ?? UNKNOWN;
  if (!named && !hasRole(root, 'instance') && !hasRole(root, 'map')) return root;
  return path.slice(named ? 1 : 0).reduce((object, key) => readMember(run, object, key, at), root);
}

/** MyBatis binds `#{name}` as a parameter, and pastes `${name}` in as text. */
function statementOf(call: LibraryCall): Operand | undefined {
  const { run, at } = call;
  const statements = statementsByProgram.get(run.program) ?? readStatements(run.program);
  statementsByProgram.set(run.program, statements);
  const text = stringAt(call, 1) || statements.get(stringAt(call, 0) ?? '');
  const parts = text
    ?.split(/\$\{([^{}]*)\}/)
    .map((piece, index) => (index % 2 ? valueOf(call, piece) : constantOf(piece)));
  return parts && { value: concatenate(run, at, parts), at: call.args[1]?.at ?? at };
}

export const mybatis: Models = {
  [MAPPER_METHOD]: { sinks: [sqlSink({ variant: 'mybatis' }, statementOf)] },
};
