import type { CallFixer, FixSite } from '../../../../edits/emitter.ts';
import { refuse } from '../../../../edits/refused.ts';
import { argumentsOf, insertBefore, keywordOf, statementOf } from '../calls.ts';
import { importsModule, useFunction, useMember, useModule } from '../imports.ts';
import { literal } from '../strings.ts';
import { argumentAt, callSibling, functionOf, setElsewhere, setKeyword, turn, valueSet } from './settings.ts';

export const debugOff: CallFixer = (site) => {
  const { draft, sink } = site;
  turn(draft, valueSet(site, 'debug'), false);
  const isDjango = sink.api === 'DEBUG=' && !importsModule(draft.file, 'flask');
  return {
    summary: 'Switch debug mode off',
    risk: isDjango ? 'Without DEBUG, Django needs ALLOWED_HOSTS and no longer serves static files itself.' : undefined,
  };
};

function requireCertificate({ draft, node }: FixSite): void {
  const context = node.field('left')?.field('object')?.text;
  draft.replace(node.field('right') ?? setElsewhere(), useFunction(draft, 'ssl', 'CERT_REQUIRED'));
  // `CERT_NONE` can only be set once this is off.
  const hostChecks = (functionOf(node) ?? draft.file.root).findAll(
    (each) => each.type === 'assignment' && each.field('left')?.text === `${context}.check_hostname`,
  );
  for (const check of hostChecks) turn(draft, check.field('right') ?? setElsewhere(), true);
}

function requireKnownHost({ draft, node }: FixSite): void {
  const client = node.field('function')?.field('object');
  const policy = argumentAt(node, 0, 'policy');
  if (!client || !policy || statementOf(node).start !== node.start) setElsewhere();
  if (!functionOf(node)?.text.includes('_host_keys('))
    insertBefore(draft, node, `${client.text}.load_system_host_keys()`);
  draft.replace(policy, `${useFunction(draft, 'paramiko', 'RejectPolicy')}()`);
}

export const verifyPeer: CallFixer = (site) => {
  const { draft, node, sink } = site;
  if (sink.api.endsWith('.verify_mode=')) requireCertificate(site);
  else if (sink.api.endsWith('_host_key_policy')) requireKnownHost(site);
  else if (sink.api === 'ssl._create_default_https_context=')
    draft.replace(valueSet(site), useFunction(draft, 'ssl', 'create_default_context'));
  else if (sink.api === 'ssl._create_unverified_context' && argumentsOf(node).length === 0)
    callSibling(draft, node, 'ssl', 'create_default_context');
  else if (keywordOf(node, 'cert_reqs'))
    setKeyword(draft, node, 'cert_reqs', useFunction(draft, 'ssl', 'CERT_REQUIRED'));
  else turn(draft, valueSet(site, 'verify', 'ssl', 'verify_ssl', 'validate_cert'), true);
  return {
    summary: 'Verify the peer’s identity',
    risk: 'A peer whose certificate is self-signed, or whose key is not known yet, will be refused until you trust it.',
  };
};

function cookieFlag(flag: string, summary: string, risk: string): CallFixer {
  return (site) => {
    const { draft, node } = site;
    if (node.type !== 'call' || keywordOf(node, flag)) turn(draft, valueSet(site, flag), true);
    // Further positional arguments could be the flag itself.
    else if (argumentAt(node, 3)) setElsewhere();
    else setKeyword(draft, node, flag, 'True');
    return { summary, risk };
  };
}

export const secureCookie = cookieFlag(
  'secure',
  'Send the cookie over HTTPS only',
  'Browsers will not send the cookie to a site that is served over plain HTTP.',
);

export const httpOnlyCookie = cookieFlag(
  'httponly',
  'Hide the cookie from scripts',
  'The page’s own scripts can no longer read the cookie.',
);

export const escapingOn: CallFixer = (site) => {
  turn(site.draft, valueSet(site, 'autoescape'), true);
  return {
    summary: 'Switch the templates’ escaping on',
    risk: 'Values that hold markup on purpose, and templates that are not HTML, will be escaped too.',
  };
};

function addCsrfMiddleware({ draft, node }: FixSite): void {
  const sessions = node.field('right')?.children.find(({ text }) => text.includes('SessionMiddleware'));
  draft.insertItemAfter(sessions ?? setElsewhere(), literal(draft.file, 'django.middleware.csrf.CsrfViewMiddleware'));
}

export const csrfOn: CallFixer = (site) => {
  const { draft, node, sink } = site;
  if (sink.api.startsWith('MIDDLEWARE')) addCsrfMiddleware(site);
  else if (sink.api !== 'csrf_exempt') turn(draft, valueSet(site), true);
  else if (!node.text.includes('csrf_exempt')) return undefined;
  else draft.replace(argumentAt(node, 0) ?? node, useMember(draft, 'django.views.decorators.csrf', 'csrf_protect'));
  return {
    summary: 'Check requests for a CSRF token',
    risk: 'Forms and scripts that send no token will be refused until they do.',
  };
};

export const listedOrigins: CallFixer = (site) => {
  const { draft, node, sink } = site;
  const quoted = (text: string) => literal(draft.file, text);
  if (/^CORS_\w*ALL\w*=$/.test(sink.api) && !sink.api.includes('REGEX')) {
    turn(draft, valueSet(site), false);
    return { summary: 'Stop allowing every origin', risk: 'Other sites must now be listed in CORS_ALLOWED_ORIGINS.' };
  }
  const fromEnvironment = (name: string) => `${useModule(draft, 'os')}.environ.get(${quoted(name)}, ${quoted('')})`;
  const option = sink.api === 'flask_cors.CORS' ? 'origins' : keywordOf(node, 'allow_origins') && 'allow_origins';
  if (option && !keywordOf(node, 'resources', 'allow_origin_regex') && (option !== 'origins' || !argumentAt(node, 1))) {
    setKeyword(draft, node, option, `${fromEnvironment('CORS_ORIGINS')}.split()`);
    return {
      summary: 'Allow only listed origins',
      risk: 'Other sites must now be listed in CORS_ORIGINS, with spaces between them.',
    };
  }
  if (!/\.(?:\[\]=|set|add|(?:set|add|send)_header)$/.test(sink.api)) {
    refuse(
      'cors-options',
      'The origins are set among other options. Replace the wildcard by the sites that need access.',
    );
  }
  draft.replace(node.field('right') ?? argumentAt(node, 1) ?? setElsewhere(), fromEnvironment('CORS_ORIGIN'));
  return {
    summary: 'Allow only one named origin',
    risk: 'The one site that needs access must now be named in CORS_ORIGIN.',
  };
};
