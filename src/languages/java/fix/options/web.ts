import type { Syntax } from '../../../../analysis/syntax.ts';
import type { CallFixer } from '../../../../edits/emitter.ts';
import { refuse } from '../../../../edits/refused.ts';
import { useType } from '../imports.ts';
import { argumentsOf, callOn, insertBefore, methodOf } from '../tree.ts';
import { holderOf, usesOf, variableOf } from '../variables.ts';

const COOKIE_RISKS = {
  Secure: 'Browsers will not send the cookie over plain HTTP.',
  HttpOnly: 'The page’s scripts will not be able to read the cookie.',
};

/** The calls of a chain that come before its last. */
function chainBefore(call: Syntax): Syntax[] {
  const object = call.field('object');
  return object?.type === 'method_invocation' ? [object, ...chainBefore(object)] : [];
}

export function fixCookie(flag: keyof typeof COOKIE_RISKS): CallFixer {
  const builderMethod = flag.charAt(0).toLowerCase() + flag.slice(1);
  return ({ draft, node }) => {
    const [cookie] = argumentsOf(node);
    const variable = methodOf(node) === 'addCookie' ? variableOf(cookie) : undefined;
    const calls = variable ? usesOf(variable).flatMap((use) => callOn(use) ?? []) : [node, ...chainBefore(node)];
    const setters = calls.filter((call) => methodOf(call) === `set${flag}` || methodOf(call) === builderMethod);
    const values = setters.flatMap(argumentsOf);
    if (values.some(({ type }) => type !== 'false' && type !== 'true')) {
      refuse('setting-elsewhere', 'The flag is chosen elsewhere. Change it where it is chosen.');
    }
    if (values.some(({ type }) => type === 'false')) for (const value of values) draft.replace(value, 'true');
    else if (variable) insertBefore(draft, node, `${cookie?.text}.set${flag}(true);`);
    else if (methodOf(node) === 'build') draft.insert(node.field('object')?.end ?? 0, `.${builderMethod}(true)`);
    else refuse('cookie-unnamed', 'The cookie has no variable to set the flag on. Give it one and run again.');
    return { summary: `Mark the cookie ${flag}`, risk: COOKIE_RISKS[flag] };
  };
}

export const fixTls: CallFixer = ({ draft, node }) => {
  const [first, second] = argumentsOf(node);
  if (methodOf(node) === 'init' && second) draft.replace(second, 'null');
  else if (first?.type === 'false') draft.replace(first, 'true');
  else if (first && methodOf(node) === 'setHostnameVerifier') {
    draft.replace(first, `${useType(draft, 'javax.net.ssl.HttpsURLConnection')}.getDefaultHostnameVerifier()`);
  } else return undefined;
  return {
    summary: 'Check the peer’s certificate',
    risk: 'A peer whose certificate is self-signed, or for another name, will be refused. Add it to the trust store.',
  };
};

export const fixJwt: CallFixer = ({ draft, node }) => {
  const name = node.field('name');
  const hasKey = chainBefore(node).some((call) => /^(?:setSigningKey|verifyWith)/.test(methodOf(call)));
  const type = holderOf(node)?.type?.text ?? (node.parent?.type === 'expression_statement' ? 'var' : '');
  // The result is a kind of `Jwt`, but with type arguments of its own.
  if (!name || name.text !== 'parse' || !hasKey || !/^(?:var|Jwt(?:<\?, ?\?>)?)$/.test(type)) return undefined;
  if (argumentsOf(node).length !== 1) return undefined;
  draft.replace(name, 'parseClaimsJws');
  return { summary: 'Accept only tokens that are signed with the key' };
};

export const fixCsrf: CallFixer = ({ draft, node }) => {
  const [customiser] = argumentsOf(node);
  const name = node.field('name');
  if (customiser && /^(?:[\w.]+::disable|\(?\w+\)? ?-> ?\w+\.disable\(\))$/.test(customiser.text)) {
    draft.replace(customiser, `${useType(draft, 'org.springframework.security.config.Customizer')}.withDefaults()`);
  } else if (name?.text === 'disable') draft.replace(name, 'and');
  else return undefined;
  return {
    summary: 'Switch CSRF protection back on',
    risk: 'Forms and scripts that send no CSRF token will be refused.',
  };
};

export const fixCors: CallFixer = ({ draft, node }) => {
  const list = node.type === 'method_invocation' ? node.field('arguments') : undefined;
  const [any, ...others] = list?.findAll(({ text, type }) => type === 'string_literal' && text === '"*"') ?? [];
  if (!any || others.length > 0) return undefined;
  draft.replace(any, 'System.getenv().getOrDefault("ALLOWED_ORIGIN", "")');
  return {
    summary: 'Allow only the origin in ALLOWED_ORIGIN',
    risk: 'Pages on other sites are refused until ALLOWED_ORIGIN names theirs.',
  };
};

export const fixDebug: CallFixer = ({ draft, node }) => {
  const [value] = argumentsOf(node);
  if (value?.type !== 'true') return undefined;
  draft.replace(value, 'false');
  return { summary: 'Switch debug mode off' };
};
