import type { Syntax } from '../../../../analysis/syntax.ts';
import type { Draft } from '../../../../edits/draft.ts';
import type { CallFixer, FixSite } from '../../../../edits/emitter.ts';
import { indentationAt, laidOut } from '../../../../edits/layout.ts';
import { refuse } from '../../../../edits/refused.ts';
import { contains } from '../../../../model/span.ts';
import { braced, functionAround, insertBeside, receiverOf, statementOf } from '../tree.ts';
import { isModern, openNamespace, useType } from '../usings.ts';
import { declarationOf, isLocal, typeOf, usesOf } from '../variables.ts';

const DESCRIBES =
  /^\w+(?:\??\.(?:InnerException|GetBaseException\(\)))*(?:\??\.(?:Message|StackTrace|Source|ToString\(\)))?$/;

function inSteps(): never {
  return refuse(
    'error-elsewhere',
    'The error’s text reaches the reply in more than one step. Log it, and reply with a fixed message.',
  );
}

/** The whole of `error.InnerException.Message`, given its first name. */
function descriptionFrom(node: Syntax): Syntax {
  const { parent } = node;
  const continues =
    parent?.start === node.start && /^(?:member_access|conditional_access|invocation)_/.test(parent.type);
  return parent && continues ? descriptionFrom(parent) : node;
}

function logStatement(draft: Draft, near: Syntax, error: string): string {
  const owner = near.enclosing(new Set(['class_declaration']))?.text ?? '';
  const logger =
    /\b(?:private|protected) (?:readonly )?ILogger(?:<[\w.]+>)? (\w+);|\bclass \w+\([^)]*\bILogger(?:<[\w.]+>)? (\w+)/.exec(
      owner,
    );
  const isUsable = logger && !/\bstatic\b/.test(functionAround(near).text) && !draft.file.text.includes('Serilog');
  if (isUsable) return `${logger[1] ?? logger[2]}.LogError(${error}, "The request failed");`;
  if (isModern(draft.file)) return `${useType(draft, 'System.Console')}.Error.WriteLine(${error});`;
  return `System.Diagnostics.Trace.TraceError(${error}.ToString());`;
}

function hide(draft: Draft, text: Syntax): void {
  const before = text.role === 'right' && text.parent?.child('+') ? text.parent.field('left') : undefined;
  const literal = text.parent?.type === 'interpolation' ? text.parent.parent : undefined;
  if (before?.type === 'string_literal') {
    draft.replace({ start: before.end - 1, end: text.end }, 'internal error"');
  } else if (literal && text.parent) {
    const isLastHole = literal.all.filter(({ type }) => type === 'interpolation').length === 1;
    if (isLastHole && /^\$"[^{}]*\{[^{}]*\}[^{}]*$/.test(literal.text))
      draft.replace({ start: literal.start, end: literal.start + 1 }, '');
    draft.replace(text.parent, 'internal error');
  } else {
    // `new { error.Message }` takes the member's name from the expression.
    const isProjected =
      text.parent?.type === 'anonymous_object_creation_expression' &&
      !/=\s*$/.test(text.source.slice(text.parent.start, text.start));
    draft.replace(text, `${isProjected ? `${/\w+$/.exec(text.text)?.[0]} = ` : ''}"Internal error"`);
  }
}

/** The `catch` around the reply, or else the one in the same file in which the flow starts. */
function clauseFor({ draft: { file }, node, finding, sink }: FixSite): Syntax | undefined {
  const [source] = finding.flow;
  const offset = source?.path === sink.path ? file.text.split('\n', source.line).join('\n').length : -1;
  const clauses = file.root.findAll(
    ({ type, start, end }) => type === 'catch_clause' && start < offset && offset <= end,
  );
  return node.enclosing(new Set(['catch_clause'])) ?? clauses.at(-1);
}

const isRecord = (use: Syntax) => /\b_?log|Trace\.|Console\.|^throw/i.test(statementOf(use)?.text.split('"')[0] ?? '');

function isOnlyFor(reply: Syntax, statement: Syntax | undefined): boolean {
  const target = statement?.first?.field('left') ?? statement?.first?.child('variable_declarator')?.field('name');
  const variable = declarationOf(target);
  return (
    variable !== undefined &&
    isLocal(variable) &&
    usesOf(variable).every(
      (use) => contains(reply, use) || (use.role === 'left' && use.parent?.type === 'assignment_expression'),
    )
  );
}

export const fixErrorExposure: CallFixer = (site) => {
  const { draft, node } = site;
  const clause = clauseFor(site);
  const caught = clause?.child('catch_declaration');
  const uses = caught ? usesOf(caught) : [];
  const direct = uses.filter((use) => contains(statementOf(node) ?? node, use));
  const sent = direct.length > 0 ? direct : uses.filter((use) => !isRecord(use));
  const [first] = sent;
  if (!first) inSteps();
  // On its way to the reply, the text may only be put in a local variable that nothing else reads.
  if (direct.length === 0 && !sent.every((use) => isOnlyFor(node, statementOf(use)))) inSteps();
  for (const text of sent.map(descriptionFrom)) {
    if (!DESCRIBES.test(text.text)) inSteps();
    hide(draft, text);
  }
  if (!uses.some((use) => !sent.includes(use) && isRecord(use))) {
    insertBeside(draft, clause?.field('body')?.first ?? first, 'before', logStatement(draft, first, first.text));
  }
  return { summary: 'Keep the error’s details out of the reply' };
};

export const fixDebug: CallFixer = ({ draft, node }) => {
  const { file } = draft;
  const app = receiverOf(node);
  const parameters = functionAround(node).field('parameters')?.children ?? [];
  const given = parameters.find((each) => /^I(?:Web)?Host(?:ing)?Environment$/.test(typeOf(each.field('name')) ?? ''));
  const isApplication = app?.type === 'identifier' && !functionAround(node).field('parameters');
  const environment = isApplication ? `${app.text}.Environment` : given?.field('name')?.text;
  const statement = node.parent;
  if (!environment || statement?.type !== 'expression_statement') return undefined;
  if (!file.text.includes('IHostingEnvironment')) openNamespace(draft, 'Microsoft.Extensions.Hosting');
  const guarded = braced(file, `if (${environment}.IsDevelopment())`, [statement.text]);
  draft.replace(statement, laidOut(file, guarded, indentationAt(file, statement.start)));
  return { summary: 'Show the developer’s error page in development alone' };
};
