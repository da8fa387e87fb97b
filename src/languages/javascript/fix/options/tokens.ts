import type { Syntax } from '../../../../analysis/syntax.ts';
import type { CallFixer, Fixed, FixSite } from '../../../../edits/emitter.ts';
import { withSeparator } from '../../../../edits/layout.ts';
import { refuse } from '../../../../edits/refused.ts';
import { contains } from '../../../../model/span.ts';
import { argumentsOf, FUNCTIONS, propertyOf, removeOption } from '../calls.ts';
import { literal } from '../strings.ts';
import { isPlainRead, methodName } from './values.ts';

function keyUnknown(): never {
  return refuse(
    'jwt-key-unknown',
    'The file does not show which key signs this token. Call `verify` with that key by hand.',
  );
}

/** The one key and algorithm with which the file signs its tokens, if the key can be named anywhere in it. */
function signingIn({ draft: { file } }: FixSite, library: string): { key: string; algorithm: string } {
  const calls = file.root.findAll((node) => node.field('function')?.text === `${library}.sign`);
  const each = calls.map((call) => {
    const [, key, options] = argumentsOf(call);
    const isOpen = options && options.type !== 'object' && !FUNCTIONS.has(options.type);
    if (!key || isOpen || !(key.type === 'string' || isPlainRead(key)) || /private/i.test(key.text)) keyUnknown();
    const [root] = key.text.split('.');
    const declarations = file.root.findAll(
      ({ text, role, parent }) =>
        text === root && (role === 'name' || role === 'pattern' || /_pattern$|parameters$/.test(parent?.type ?? '')),
    );
    if (root === 'this' || declarations.some((node) => node.enclosing(FUNCTIONS))) keyUnknown();
    return { key: key.text, algorithm: propertyOf(options, 'algorithm')?.field('value')?.text.slice(1, -1) ?? 'HS256' };
  });
  const [first] = each;
  const agree = each.every(({ key, algorithm }) => key === first?.key && algorithm === first.algorithm);
  return first && agree && /^HS\d+$/.test(first.algorithm) ? first : keyUnknown();
}

function isCaught(call: Syntax): boolean {
  const attempt = call.enclosing(new Set([...FUNCTIONS, 'try_statement']));
  return attempt?.field('handler') !== undefined && contains(attempt.field('body') ?? attempt, call);
}

function verifyInstead(site: FixSite): Fixed {
  const { draft, node } = site;
  const name = methodName(node);
  const [token, ...options] = argumentsOf(node);
  if (!token || options.length > 0) keyUnknown();
  const { key, algorithm } = signingIn(site, name.parent?.field('object')?.text ?? '');
  draft.replace(name, 'verify');
  draft.insert(token.end, `, ${key}, { algorithms: [${literal(draft.file, algorithm)}] }`);
  return {
    summary: 'Verify the token with the key that signs it',
    risk: isCaught(node)
      ? undefined
      : '`verify` throws for a missing, forged or expired token, and nothing here catches that.',
  };
}

export const verifyToken: CallFixer = (site) => {
  const { draft, node, sink } = site;
  if (sink.api === 'jsonwebtoken.decode') return verifyInstead(site);
  const options = sink.api === 'jsonwebtoken.verify' ? argumentsOf(node)[2] : undefined;
  const expiry = propertyOf(options, 'ignoreExpiration');
  const algorithms = propertyOf(options, 'algorithms')?.field('value')?.children ?? [];
  const none = algorithms.length > 1 ? algorithms.find(({ text }) => text.slice(1, -1) === 'none') : undefined;
  if (none) draft.replace(withSeparator(algorithms, none), '');
  if (expiry) removeOption(draft, node, expiry);
  if (expiry)
    return { summary: 'Check that the token has not expired', risk: 'Code that renews expired tokens stops working.' };
  return none && { summary: 'Refuse tokens that have no signature' };
};
