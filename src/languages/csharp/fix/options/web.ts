import type { CallFixer, Fixed } from '../../../../edits/emitter.ts';
import { refuse } from '../../../../edits/refused.ts';
import { assignedProperty, functionAround, initialise, isCreation, methodOf, valuesOf } from '../tree.ts';
import { useType } from '../usings.ts';
import { originOf } from '../variables.ts';

const COOKIE_RISKS = {
  Secure: 'Browsers no longer send the cookie over plain HTTP.',
  HttpOnly: 'A page’s scripts can no longer read the cookie.',
};

export function fixCookie(flag: keyof typeof COOKIE_RISKS): CallFixer {
  const fixed: Fixed = { summary: `Mark the cookie ${flag}`, risk: COOKIE_RISKS[flag] };
  return ({ draft, node }) => {
    const right = node.field('right');
    if (right) {
      draft.replace(right.field('name') ?? right, right.field('name') ? 'Always' : 'true');
      return fixed;
    }
    const values = valuesOf(node);
    const [, value, options] = values;
    if (value && !options) {
      // Both flags at once, so that the fixes for the two agree.
      const made = `new ${useType(draft, 'Microsoft.AspNetCore.Http.CookieOptions')} { Secure = true, HttpOnly = true }`;
      draft.insertItemAfter(value, made);
      return {
        summary: 'Mark the cookie Secure and HttpOnly',
        risk: `${COOKIE_RISKS.Secure} ${COOKIE_RISKS.HttpOnly}`,
      };
    }
    const holder = values.at(-1);
    const creation = originOf(holder);
    if (!creation || !isCreation(creation))
      refuse('cookie-elsewhere', `The cookie is made elsewhere. Set ${flag} there.`);
    const settingsOf = (name: string) => [
      ...creation.findAll((each) => assignedProperty(each) === name),
      ...functionAround(node).findAll(
        (each) => assignedProperty(each) === name && each.text.startsWith(`${holder?.text}.`),
      ),
    ];
    for (const setting of settingsOf(flag)) draft.replace(setting.field('right') ?? setting, 'true');
    if (settingsOf(flag).length > 0) return fixed;
    const missing = (['Secure', 'HttpOnly'] as const).filter((name) => settingsOf(name).length === 0);
    initialise(draft, creation, missing.map((name) => `${name} = true`).join(', '));
    return {
      summary: `Mark the cookie ${missing.join(' and ')}`,
      risk: missing.map((name) => COOKIE_RISKS[name]).join(' '),
    };
  };
}

export const fixTls: CallFixer = ({ draft, node }) => {
  const callback = node.field('right') ?? valuesOf(node)[2];
  if (!callback) return undefined;
  const names = ['sender', 'certificate', 'chain', 'errors'].map((name) =>
    draft.localName([name], functionAround(node), name),
  );
  const none = `${useType(draft, 'System.Net.Security.SslPolicyErrors')}.None`;
  draft.replace(callback, `(${names.join(', ')}) => ${names.at(-1)} == ${none}`);
  return {
    summary: 'Check the server’s certificate',
    risk: 'Connections to a server whose certificate is self-signed, expired or for another name now fail.',
  };
};

export const fixJwt: CallFixer = ({ draft, node }) => {
  const off = node.field('right') ?? valuesOf(node).at(-1);
  if (off?.text !== 'false') return undefined;
  draft.replace(off, 'true');
  return { summary: 'Check the token', risk: 'Tokens that are unsigned or have expired are now refused.' };
};

export const fixCsrf: CallFixer = ({ draft, node }) => {
  const name = node.type === 'identifier' ? node : node.field('name');
  if (!name) return undefined;
  draft.replace(name, name.text.replace('Ignore', 'AutoValidate'));
  return {
    summary: 'Check the antiforgery token',
    risk: 'A form or script that sends no antiforgery token is now refused.',
  };
};

export const fixCors: CallFixer = ({ draft, node }) => {
  const name = node.field('function')?.field('name');
  if (!name || !/^(?:AllowAnyOrigin|SetIsOriginAllowed|WithOrigins)$/.test(methodOf(node))) return undefined;
  const origins = `${useType(draft, 'System.Environment')}.GetEnvironmentVariable("ALLOWED_ORIGINS") ?? ""`;
  draft.replace({ start: name.start, end: node.end }, `WithOrigins((${origins}).Split(','))`);
  return {
    summary: 'Allow only the origins in ALLOWED_ORIGINS',
    risk: 'Pages on other sites cannot call the API until ALLOWED_ORIGINS lists their origins, with commas between them.',
  };
};
