import { namesPassword } from '../../../../analysis/library/settings/credentials.ts';
import type { Syntax } from '../../../../analysis/syntax.ts';
import type { Draft } from '../../../../edits/draft.ts';
import type { CallFixer } from '../../../../edits/emitter.ts';
import { refuse } from '../../../../edits/refused.ts';
import { contains } from '../../../../model/span.ts';
import { insertBefore } from '../calls.ts';
import { useFunction } from '../imports.ts';
import { literal } from '../strings.ts';
import { calledName, callsIn, functionOf } from './settings.ts';
import { replaceByText } from './text.ts';

const HANDLERS = new Set(['except_clause']);
const LOGS = /^(?:exception|error|warning|warn|critical|print_exc|capture_exception)$/;

const usesOf = (scope: Syntax, isName: (name: string) => boolean) =>
  scope.findAll(
    ({ type, text, role }) => type === 'identifier' && role !== 'attribute' && role !== 'name' && isName(text),
  );

/** A value with all that only turns it into text: `str(e)`, `e.args[0]`. */
function asWritten(value: Syntax): Syntax {
  const { parent } = value;
  if (value.role === 'object' || (value.role === 'value' && parent?.type === 'subscript') || value.role === 'function')
    return parent ? asWritten(parent) : value;
  const call = parent?.type === 'argument_list' && parent.children.length === 1 ? parent.parent : undefined;
  return call && /^(?:str|repr|escape)$/.test(calledName(call)) ? asWritten(call) : value;
}

function loggerOf(draft: Draft): string {
  for (const { first } of draft.file.root.children) {
    const name = first?.type === 'assignment' ? first.field('left')?.text : undefined;
    if (name && calledName(first?.field('right')) === 'getLogger') return name;
  }
  const hasApp = /^app = (?:flask\.)?Flask\(/m.test(draft.file.text);
  return hasApp ? 'app.logger' : `${useFunction(draft, 'logging', 'getLogger')}(__name__)`;
}

function detailsElsewhere(): never {
  return refuse(
    'error-details-elsewhere',
    'The details are put together outside the reply. Log them there, and send a fixed message.',
  );
}

export const hideErrorDetails: CallFixer = ({ draft, node }) => {
  const handler = node.enclosing(HANDLERS) ?? detailsElsewhere();
  const body = handler.child('block') ?? detailsElsewhere();
  const pattern = handler.child('as_pattern');
  const alias = pattern?.field('alias') ?? handler.field('alias');
  const errors = usesOf(body, (name) => name === alias?.text);
  const traces = callsIn(node, /^(?:format_(?:exc|exception|tb|stack)|exc_info)$/);
  const all = [...traces, ...errors.filter((use) => contains(node, use))].map(asWritten);
  const details = all.filter((each) => !all.some((other) => other !== each && contains(other, each)));
  // A member other than the message may be a status, or something else that the client acts on.
  if (
    details.length === 0 ||
    details.some(({ text }) => /\.(?!args\b|message\b|format_|exc_info|strerror\b)\w/.test(text))
  )
    detailsElsewhere();
  if (
    details.some(
      ({ parent }) =>
        /^(?:argument_list)$/.test(parent?.type ?? '') &&
        parent?.parent !== node &&
        !/^(?:format|jsonify|\w*Response|make_response)$/.test(calledName(parent?.parent)),
    )
  )
    detailsElsewhere();

  replaceByText(draft, new Map(details.map((detail) => [detail, 'internal error'])));
  if (callsIn(body, LOGS).length === 0) {
    const message = `${functionOf(node)?.field('name')?.text ?? 'request'} failed`;
    insertBefore(draft, node, `${loggerOf(draft)}.exception(${literal(draft.file, message)})`);
  }
  const type = pattern?.first ?? handler.first;
  if (alias && type && errors.every((use) => details.some((detail) => contains(detail, use))))
    draft.replace({ start: type.end, end: alias.end }, '');
  const raises = handler.parent
    ?.field('body')
    ?.findAll(
      (each) => each.type === 'raise_statement' || each.type === 'assert_statement' || calledName(each) === 'abort',
    );
  return {
    summary: 'Log the error and send a fixed message',
    risk: raises?.length
      ? 'The messages that this code raises on purpose no longer reach the client either.'
      : undefined,
  };
};

export const redactPassword: CallFixer = ({ draft, node }) => {
  const shown = usesOf(node, namesPassword).filter(({ role }) => role !== 'object' && role !== 'function');
  if (
    shown.length === 0 ||
    shown.some(
      (use) =>
        use.parent?.type === 'argument_list' &&
        use.parent.parent !== node &&
        calledName(use.parent.parent) !== 'format',
    )
  )
    return undefined;
  replaceByText(draft, new Map(shown.map((use) => [use, '[redacted]'])));
  return { summary: 'Leave the password out', risk: 'Whoever reads this output no longer gets the password from it.' };
};
