import type { Syntax } from '../../../analysis/syntax.ts';
import type { CallFixer, Emitter, FixSite } from '../../../edits/emitter.ts';
import { refuse } from '../../../edits/refused.ts';
import { nameIn } from '../literals.ts';
import { childrenOf } from '../lowering.ts';
import { PRIVILEGED } from '../models/active-record.ts';
import { argumentCode, argumentsOf, definitionOf, methodName, pairNamed } from './code.ts';
import { useFeature } from './definitions.ts';
import { literal } from './strings.ts';

/** The value that a setting is given. */
function valueOf({ draft, sink, node }: FixSite): Syntax {
  return sink.argument ? draft.file.root.covering(sink.argument) : node;
}

/** Turns a `true` or `false` over, or Sinatra's `enable` or `disable`. */
function flip(site: FixSite): boolean {
  const { draft, node } = site;
  const name = methodName(node);
  const isToggle = (name === 'enable' || name === 'disable') && argumentsOf(node).length === 1;
  const word = isToggle ? node.field('method') : name === 'set' ? argumentsOf(node)[1] : valueOf(site);
  const opposite = new Map([
    ['true', 'false'],
    ['false', 'true'],
    ['enable', 'disable'],
    ['disable', 'enable'],
  ]).get(word?.text ?? '');
  if (word && opposite) draft.replace(word, opposite);
  return opposite !== undefined;
}

const flipping =
  (summary: string, risk?: string): CallFixer =>
  (site) =>
    flip(site) ? { summary, risk } : undefined;

const verifyPeer: CallFixer = (site) => {
  const value = valueOf(site);
  if (/^(?:::)?OpenSSL::SSL::VERIFY_NONE$/.test(value.text))
    site.draft.replace(value, value.text.replace('NONE', 'PEER'));
  else if (!flip(site)) return undefined;
  return {
    summary: 'Verify the server’s certificate',
    risk: 'A server with a self-signed or expired certificate is refused. Give the client that certificate’s authority.',
  };
};

/** Both flags are set at once, so that the fixes of the two findings on one cookie are the same edit. */
const flagCookie: CallFixer = ({ draft, node }) => {
  const isAssigned = node.type === 'assignment';
  const [name, ...given] = isAssigned ? [childrenOf(node.field('left'))[1], node.field('right')] : argumentsOf(node);
  const [value] = given;
  if (!value) return undefined;
  const pairs = given.flatMap((each) =>
    each?.type === 'hash' ? childrenOf(each) : each?.type === 'pair' ? [each] : [],
  );
  const flags = /[cx]srf/i.test(name?.text ?? '') ? ['secure'] : ['secure', 'httponly'];
  const missing = flags
    .filter((flag) => !pairNamed(pairs, flag))
    .map((flag) => `${flag}: true`)
    .join(', ');
  for (const flag of flags.flatMap((each) => pairNamed(pairs, each)?.field('value') ?? []))
    if (flag.type === 'false') draft.replace(flag, 'true');
  const last = pairs.at(-1);
  if (last && missing) draft.insertItemAfter(last, missing);
  if (!last && definitionOf(value).type === 'hash')
    refuse('options-elsewhere', 'The cookie’s options are set elsewhere. Add the flags there.');
  if (!last) draft.replace(value, `{ value: ${argumentCode({ node: value, code: value.text })}, ${missing} }`);
  return {
    summary: 'Keep the cookie to HTTPS and away from scripts',
    risk: 'Browsers no longer send the cookie over plain HTTP, and the page’s scripts can no longer read it.',
  };
};

const strongHash: CallFixer = ({ draft, node }) => {
  const [receiver, [first]] = [node.field('receiver'), argumentsOf(node)];
  const WEAK = /(?:MD[45]|SHA1)$/;
  if (receiver && WEAK.test(receiver.text)) {
    draft.replace(receiver, receiver.text.replace(WEAK, 'SHA256'));
    if (/digest\/(?:md5|sha1)/.test(draft.file.text)) useFeature(draft, 'digest');
  } else if (first && nameIn(first)) draft.replace(first, literal(draft.file, 'SHA256'));
  else return undefined;
  return {
    summary: 'Hash with SHA-256',
    risk: 'Digests are longer and no longer match those that are stored or that other systems compute.',
  };
};

const longerKey: CallFixer = (site) => {
  if (valueOf(site).type !== 'integer') return undefined;
  site.draft.replace(valueOf(site), '3072');
  return {
    summary: 'Generate a 3072-bit key',
    risk: 'Keys and signatures are longer, which fixed-size fields or old peers may not take.',
  };
};

const checkToken: CallFixer = (site) => {
  const risk = 'Forms and scripts that send no authenticity token are refused.';
  if (!methodName(site.node)?.startsWith('skip_') && site.node.type !== 'identifier')
    return flipping('Protect against request forgery', risk)(site);
  site.draft.replace(site.node, 'protect_from_forgery with: :exception');
  return { summary: 'Check the authenticity token', risk };
};

const fromEnvironment: CallFixer = (site) => {
  const { draft, sink } = site;
  const written = valueOf(site);
  const string = written.parent?.type === 'call' && methodName(written.parent) === 'freeze' ? written.parent : written;
  const value = methodName(string) === 'freeze' ? string.field('receiver') : string;
  const fallsBack =
    written.field('operator')?.text === '||'
      ? written.field('left')
      : methodName(written) === 'fetch'
        ? written
        : undefined;
  const existing = /^ENV(?:\[|\.fetch\()(['"]\w+['"])/.exec(fallsBack?.text ?? '')?.[1];
  if (!existing && value?.type !== 'string') return undefined;
  const words =
    (sink.api.endsWith('=') ? sink.api : `${sink.api.split(/[.:]/)[0]} secret`)
      .replace(/([a-z])([A-Z])/g, '$1_$2')
      .match(/[a-z\d]+/gi) ?? [];
  const variable = existing?.slice(1, -1) ?? words.join('_').toUpperCase();
  draft.replace(string, `ENV.fetch(${literal(draft.file, variable)})`);
  return {
    summary: `Read the secret from ${variable}`,
    risk: `The program fails until ${variable} is set. The old value stays in the history, so replace it.`,
  };
};

const permitLess: CallFixer = ({ draft, node }) => {
  const all = methodName(node) === 'permit' ? argumentsOf(node) : [];
  const kept = all.filter((each) => !PRIVILEGED.test(nameIn(each) ?? ''));
  const [first] = kept;
  if (!first || kept.length === all.length) return undefined;
  draft.replace({ start: all[0]?.start ?? first.start, end: first.start }, '');
  for (const [index, each] of all.entries()) {
    if (each.start > first.start && !kept.includes(each))
      draft.replace({ start: all[index - 1]?.end ?? each.start, end: each.end }, '');
  }
  return {
    summary: 'Stop permitting attributes that grant rights',
    risk: 'A form that is meant to set them no longer can. Permit them in an action that only administrators reach.',
  };
};

export const SETTINGS: Emitter['calls'] = {
  'debug-mode': flipping('Stop showing error pages with the program’s details'),
  'escaping-disabled': flipping(
    'Escape HTML in JSON',
    'JSON has \\u003c for < and the like, which only a client that does not parse it would notice.',
  ),
  'tls-unverified': verifyPeer,
  'insecure-cookie': flagCookie,
  'script-readable-cookie': flagCookie,
  'mass-assignment': permitLess,
  'weak-hash': strongHash,
  'weak-key-size': longerKey,
  'csrf-disabled': checkToken,
  'hardcoded-password': fromEnvironment,
  'hardcoded-key': fromEnvironment,
};
