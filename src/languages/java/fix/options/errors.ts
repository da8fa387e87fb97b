import type { Syntax } from '../../../../analysis/syntax.ts';
import type { Draft } from '../../../../edits/draft.ts';
import type { CallFixer, FixSite } from '../../../../edits/emitter.ts';
import { refuse } from '../../../../edits/refused.ts';
import type { SourceFile } from '../../../../edits/source-file.ts';
import { contains } from '../../../../model/span.ts';
import { INTERNAL_ERROR } from '../../lower-statements.ts';
import { simpleName } from '../../lower-types.ts';
import { argumentsOf, callOn, functionAround, insertBefore, methodOf, statementOf } from '../tree.ts';
import { usesOf, type Variable, variableOf } from '../variables.ts';

const DESCRIBES = /^(?:get(?:Localized)?Message|toString)$/;

const RECORDS = /\blog|printStackTrace\(\)|System\.(?:err|out)|^throw/i;

function unclear(): never {
  return refuse(
    'error-elsewhere',
    'The error’s text reaches the reply in more than one step. Log it, and reply with a fixed message.',
  );
}

/** The parameter that a handler or a `catch` names the error by. */
function caughtError({ draft: { file }, finding, sink }: FixSite): Variable {
  const [source] = finding.flow;
  if (source?.path !== sink.path) unclear();
  const before = file.text.split('\n', source.line - 1).join('\n').length;
  const names = file.root.findAll(
    (node) => node.role === 'name' && node.start > before && node.parent?.type.endsWith('formal_parameter') === true,
  );
  const isError = ({ parent }: Syntax) => /Exception|Throwable|Error/.test(parent?.text ?? '');
  return variableOf(names.find(isError)) ?? unclear();
}

function logStatement({ root, text }: SourceFile, error: string): string {
  const isLogger = (node: Syntax) =>
    node.type === 'field_declaration' &&
    node.field('type')?.text === 'Logger' &&
    node.child('modifiers')?.child('static') !== undefined;
  const declared = root
    .findAll(isLogger, ({ type }) => type !== 'block')[0]
    ?.field('declarator')
    ?.field('name')?.text;
  const logger = /^@(?:Slf4j|Log4j2)\b/m.test(text)
    ? 'log'
    : /^import org\.(?:slf4j|apache\.log)/m.test(text)
      ? declared
      : undefined;
  return logger ? `${logger}.error("Request failed", ${error});` : `${error}.printStackTrace();`;
}

/** Puts a fixed text where these uses put the error's, and has the error logged if nothing else records it. */
function withhold(draft: Draft, error: Variable, sent: readonly Syntax[]): void {
  for (const use of sent) {
    const call = callOn(use);
    const text = call ?? use;
    if (call ? !DESCRIBES.test(methodOf(call)) : !use.parent?.child('+')) unclear();
    const left = text.role === 'right' && text.parent?.child('+') ? text.parent.field('left') : undefined;
    const before = left?.type === 'binary_expression' ? left.field('right') : left;
    const joinsLiteral = before?.type === 'string_literal' && !before.text.startsWith('"""');
    if (joinsLiteral) draft.replace({ start: before.end - 1, end: text.end }, 'Internal error"');
    else draft.replace(text, '"Internal error"');
  }
  const [first] = sent;
  const isRecorded = usesOf(error).some((use) => !sent.includes(use) && RECORDS.test(statementOf(use)?.text ?? ''));
  if (first && !isRecorded) insertBefore(draft, first, logStatement(draft.file, error.name.text));
}

/** The internal errors that the function around a node catches. */
function errorsCaughtAround(place: Syntax): Variable[] {
  const isInternal = (node: Syntax) =>
    node.type === 'catch_formal_parameter' &&
    node.child('catch_type')?.children.some((type) => INTERNAL_ERROR.test(simpleName(type))) === true;
  return functionAround(place)
    .findAll(isInternal)
    .flatMap((parameter) => variableOf(parameter.field('name')) ?? []);
}

export const fixErrorExposure: CallFixer = (site) => {
  const { draft, node } = site;
  const summary = 'Keep the error’s details out of the reply';
  const list = node.field('arguments');
  if (methodOf(node) === 'printStackTrace' && list && argumentsOf(node).length === 1) {
    draft.replace(list, '()');
    return { summary };
  }
  const error = caughtError(site);
  const isHere = contains(error.scope, node);
  const isSent = (use: Syntax) => (isHere ? contains(node, use) : statementOf(use)?.type === 'return_statement');
  if (!usesOf(error).some(isSent)) unclear();
  // A result that is made in one handler is usually made in its neighbours too.
  for (const each of isHere ? [error] : errorsCaughtAround(error.name))
    withhold(draft, each, usesOf(each).filter(isSent));
  return { summary };
};
