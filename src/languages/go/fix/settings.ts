import type { Syntax } from '../../../analysis/syntax.ts';
import type { Draft } from '../../../edits/draft.ts';
import type { CallFixer, FixSite } from '../../../edits/emitter.ts';
import { startsLine } from '../../../edits/layout.ts';
import { argumentsOf, fieldIn, methodOf, withDescendants } from './calls.ts';
import { usePackage } from './imports.ts';
import { declarationsOf, initialValue } from './types.ts';

/** The value that a sink's assignment, field or option is given. */
export function givenValue({ draft, sink }: FixSite): Syntax | undefined {
  return sink.argument && draft.file.root.covering(sink.argument);
}

export const verifyCertificates: CallFixer = (site) => {
  const value = givenValue(site);
  if (value?.type !== 'true') return undefined;
  site.draft.replace(value, 'false');
  return {
    summary: 'Verify the certificate of the server',
    risk: 'A server with a self-signed or private certificate will be refused until its authority is added to RootCAs.',
  };
};

export const leaveDebugMode: CallFixer = ({ draft, node }) => {
  const [value] = withDescendants(
    node,
    ({ type, text }) => type === 'true' || text === 'DebugMode' || text === '"debug"',
  );
  if (!value) return undefined;
  draft.replace(value, value.type === 'true' ? 'false' : value.text === 'DebugMode' ? 'ReleaseMode' : '"release"');
  return { summary: 'Switch debug mode off' };
};

/** The struct literal that a call is given, directly or through a variable that is not changed afterwards. */
function literalOf(node: Syntax, field: string): Syntax | undefined {
  if (node.type === 'composite_literal') return node;
  const bare = (each: Syntax | undefined) => (each?.type === 'unary_expression' ? each.field('operand') : each);
  const given = bare(argumentsOf(node).at(-1));
  if (given?.type !== 'identifier') return given?.type === 'composite_literal' ? given : undefined;
  const [name, other] = declarationsOf(given);
  const value = name && !other ? bare(initialValue(name)) : undefined;
  const isChanged = new RegExp(`\\b${given.text}(?:\\.${field})? = `).test(node.source.slice(name?.end, node.start));
  return value?.type === 'composite_literal' && !isChanged ? value : undefined;
}

function setField(draft: Draft, literal: Syntax, name: string): boolean {
  const present = fieldIn(literal, name)?.field('value');
  const last = literal.field('body')?.children.at(-1);
  const value = last?.field('value');
  if (present) draft.replace(present, 'true');
  else if (last && value) {
    // gofmt lines the values up.
    const width = startsLine(draft.file, last.start) ? value.start - last.start : 0;
    draft.insertItemAfter(last, `${`${name}: `.padEnd(width)}true`);
  }
  return present !== undefined || value !== undefined;
}

function cookieFlag(field: string, position: number, summary: string, risk: string): CallFixer {
  return ({ draft, node, sink }) => {
    const name = sink.api.includes('gofiber') ? field.replace('Http', 'HTTP') : field;
    const flag = methodOf(node) === 'Secure' ? argumentsOf(node)[0] : argumentsOf(node)[position];
    const literal = flag ? undefined : literalOf(node, name);
    if (flag?.type === 'false') draft.replace(flag, 'true');
    else if (!literal || !setField(draft, literal, name)) return undefined;
    return { summary, risk };
  };
}

export const secureCookie = cookieFlag(
  'Secure',
  5,
  'Send the cookie over HTTPS only',
  'Browsers will not send the cookie to a site that is served over plain HTTP.',
);
export const hideCookie = cookieFlag(
  'HttpOnly',
  6,
  'Hide the cookie from scripts',
  'A script of the site that reads the cookie will no longer see it.',
);

export const restrictOrigin: CallFixer = ({ draft, node }) => {
  const value = /^(?:Set|Add|Header)$/.test(methodOf(node)) ? argumentsOf(node)[1] : undefined;
  // A variable that only this call reads would be left unused.
  if (!value || value.type === 'identifier') return undefined;
  draft.replace(value, `${usePackage(draft, 'os', node)}.Getenv("ALLOWED_ORIGIN")`);
  return {
    summary: 'Allow only the origin that ALLOWED_ORIGIN names',
    risk: 'Pages of other sites can no longer read the reply. Set ALLOWED_ORIGIN to the one that should.',
  };
};

export const checkOrigin: CallFixer = ({ draft, node, sink }) => {
  const check = fieldIn(node, 'CheckOrigin')?.field('value') ?? node.field('right');
  if (!check || !sink.api.includes('websocket') || check.first?.type !== 'func_literal') return undefined;
  draft.replace(check, 'nil');
  return {
    summary: 'Accept sockets only from pages of this site',
    risk: 'A page on another host or port, such as a development server, can no longer connect.',
  };
};
