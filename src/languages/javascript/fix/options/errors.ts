import type { Syntax } from '../../../../analysis/syntax.ts';
import type { CallFixer, FixSite } from '../../../../edits/emitter.ts';
import { withSeparator } from '../../../../edits/layout.ts';
import { refuse } from '../../../../edits/refused.ts';
import { FUNCTIONS, insertBefore, parameterNames, statementOf } from '../calls.ts';
import { literal } from '../strings.ts';
import { styled } from '../style.ts';
import { nodeAt } from './values.ts';

const HANDLERS = new Set([...FUNCTIONS, 'catch_clause']);
const MESSAGE = 'Something went wrong';

function handlerOf(node: Syntax): { error: string; handler: Syntax } {
  for (let handler = node.enclosing(HANDLERS); handler; handler = handler.enclosing(HANDLERS)) {
    const [error = ''] = parameterNames(handler);
    if (handler.type === 'catch_clause' || /^(?:e|ex|\w*[eE]rr(?:or)?\d?)$/.test(error)) return { error, handler };
  }
  return refuse(
    'error-built-elsewhere',
    'The error is caught elsewhere. Log it there, and reply with a fixed message.',
  );
}

/** What the user no longer sees, whoever runs the server still needs. */
function keepInLog({ draft, node }: FixSite, error: string, handler: Syntax): void {
  if (/\b(?:console|log\w*|winston|debug)[.(]|\.log\b/.test(handler.text)) return;
  const logging = `console.error(${error})`;
  const body = node.enclosing(FUNCTIONS)?.field('body');
  if (statementOf(node) || !body) return insertBefore(draft, node, `${logging};`);
  draft.insert(body.start, `{ ${logging}; return `);
  draft.insert(body.end, `${styled(draft.file, ';')} }`);
}

export const hideError: CallFixer = (site) => {
  const { draft, node, sink } = site;
  const { error, handler } = handlerOf(node);
  const body = nodeAt(site, sink.argument);
  const isError = ({ type, text }: Syntax) => /^(?:shorthand_property_)?identifier$/.test(type) && text === error;
  const uses = [body, ...body.findAll(isError)].filter(isError);
  const details = uses.flatMap((use) => {
    const member = use.role === 'object' ? use.parent : undefined;
    if (!member) return [use];
    return /^(?:stack|sql|sqlMessage)$/.test(member.field('property')?.text ?? '') ? [member] : [];
  });
  const isPlaced = ({ parent, role }: Syntax) =>
    role === 'value' ||
    role === 'right' ||
    /^(?:arguments|object|template_substitution|return_statement)$/.test(parent?.type ?? '');
  if (
    details.length === 0 ||
    !details.every((each) => isPlaced(each) && (each === body || each.parent?.type !== 'arguments'))
  ) {
    refuse(
      'error-built-elsewhere',
      'The reply is built from the error elsewhere. Log the error, and reply with a fixed message.',
    );
  }

  const message = literal(draft.file, MESSAGE);
  for (const detail of details) {
    const pair = detail.role === 'value' ? detail.parent : undefined;
    const members = pair?.parent?.children ?? [];
    const isExtra = !isError(detail) && members.length > 1 && /stack|trace|sql/i.test(pair?.field('key')?.text ?? '');
    if (pair && isExtra) draft.replace(withSeparator(members, pair), '');
    else if (detail.parent?.type === 'template_substitution') draft.replace(detail.parent, MESSAGE);
    else if (detail.type === 'shorthand_property_identifier') draft.replace(detail, `${error}: ${message}`);
    else draft.replace(detail, detail === body && isError(detail) ? `{ message: ${message} }` : message);
  }
  keepInLog(site, error, handler);
  // A reply with a 4xx status tells the caller what was wrong with the request.
  const isForCaller = details.some(isError) && !/\(5\d\d\)/.test(node.text);
  return {
    summary: 'Log the error, and keep its details out of the reply',
    risk: isForCaller ? 'A client that reads the members of the error gets a fixed message instead.' : undefined,
  };
};
