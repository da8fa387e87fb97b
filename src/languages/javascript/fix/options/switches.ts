import type { Syntax } from '../../../../analysis/syntax.ts';
import type { CallFixer, Fixed, FixSite } from '../../../../edits/emitter.ts';
import { indentationAt, laidOut, startsLine } from '../../../../edits/layout.ts';
import { refuse } from '../../../../edits/refused.ts';
import { argumentsOf, isInBlock, propertyOf, statementOf } from '../calls.ts';
import { literal } from '../strings.ts';
import { styled } from '../style.ts';
import { nodeAt } from './values.ts';

const OPPOSITES: Record<string, string> = { false: 'true', true: 'false', '0': '1', "'0'": "'1'", '"0"': '"1"' };

function setElsewhere(): never {
  return refuse('option-set-elsewhere', 'The options are not written out in this call. Change them by hand.');
}

/** For a switch that is known by its name. */
export function flipped(fixed: Fixed): CallFixer {
  return (site) => {
    const value = nodeAt(site, site.sink.argument);
    site.draft.replace(value, OPPOSITES[value.text] ?? setElsewhere());
    return fixed;
  };
}

function setOption({ draft }: FixSite, options: Syntax | undefined, name: string, code: string): void {
  if (options?.type !== 'object' || options.child('spread_element')) setElsewhere();
  const present = propertyOf(options, name);
  const last = options.children.at(-1);
  if (present) draft.replace(present.field('value') ?? setElsewhere(), code);
  else if (last) draft.insertItemAfter(last, `${name}: ${code}`);
  else draft.replace(options, `{ ${name}: ${code} }`);
}

const FLAGS_FIXED: Record<string, Fixed> = {
  secure: {
    summary: 'Send the cookie over HTTPS only',
    risk: 'Browsers will not send the cookie over plain HTTP, and a proxy must be trusted for the server to see HTTPS.',
  },
  httpOnly: { summary: 'Hide the cookie from scripts', risk: 'Scripts of the page can no longer read the cookie.' },
};

export function cookieFlag(flag: 'secure' | 'httpOnly'): CallFixer {
  return (site) => {
    const { draft, node, sink } = site;
    const [first, value, options] = argumentsOf(node);
    if (/express-session|@fastify\/session/.test(sink.api)) {
      const settings = first?.type === 'object' ? first : value;
      const cookie = propertyOf(settings, 'cookie');
      if (cookie) setOption(site, cookie.field('value'), flag, 'true');
      else setOption(site, settings, 'cookie', `{ ${flag}: true }`);
    } else if (sink.api === 'cookie-session') {
      setOption(site, first, flag, 'true');
    } else if (options?.children.length) {
      setOption(site, options, flag, 'true');
    } else {
      // Both flags are missing, and their two fixes must write the same options.
      const flags = /[cx]srf/i.test(first?.text ?? '') ? '{ secure: true }' : '{ httpOnly: true, secure: true }';
      if (options) draft.replace(options.type === 'object' ? options : setElsewhere(), flags);
      else draft.insertItemAfter(value ?? setElsewhere(), flags);
      return {
        summary: 'Set the cookie’s flags',
        risk: Object.values(FLAGS_FIXED)
          .map(({ risk }) => risk)
          .join(' '),
      };
    }
    return FLAGS_FIXED[flag];
  };
}

export const listedOrigins: CallFixer = (site) => {
  const { draft, node, sink } = site;
  const [first, second] = argumentsOf(node);
  const origins = styled(draft.file, "(process.env.CORS_ORIGINS || '').split(',')");
  const header = first?.type === 'string' ? second : undefined;
  if (header) {
    draft.replace(header, styled(draft.file, "process.env.CORS_ORIGIN || ''"));
    return {
      summary: 'Allow only the origin in CORS_ORIGIN',
      risk: 'Other sites lose access until CORS_ORIGIN names one.',
    };
  }
  // @koa/cors takes one origin, and a plug-in's options are not its own call's.
  if (!/^(?:cors|hono\/cors\.cors|.*enableCors)$/.test(sink.api) || second) return undefined;
  if (first) setOption(site, first, 'origin', origins);
  else draft.insert(node.end - 1, `{ origin: ${origins} }`);
  return {
    summary: 'Allow only the origins in CORS_ORIGINS',
    risk: 'Other sites lose access until CORS_ORIGINS lists them, with commas between.',
  };
};

export const debugInDevelopment: CallFixer = (site) => {
  const { draft, node, sink } = site;
  if (sink.api !== 'errorhandler') return flipped({ summary: 'Keep stack traces out of responses' })(site);
  const statement = statementOf(node);
  const isOnlyUse = statement && /^[\w$.]+\.use\($/.test(draft.file.text.slice(statement.start, node.start));
  if (!statement || !isOnlyUse || !/^\);?$/.test(draft.file.text.slice(node.end, statement.end))) return undefined;
  if (!isInBlock(statement) || !startsLine(draft.file, statement.start)) return undefined;
  const indentation = indentationAt(draft.file, statement.start);
  const test = `process.env.NODE_ENV === ${literal(draft.file, 'development')}`;
  draft.insert(statement.start, laidOut(draft.file, `if (${test}) {\n\t`, indentation));
  draft.insert(statement.end, laidOut(draft.file, '\n}', indentation));
  return { summary: 'Show error pages in development only' };
};

export const strongerHash: CallFixer = ({ draft, node }) => {
  const [name] = argumentsOf(node);
  if (name?.type !== 'string' || !/^(?:md\d|sha-?1)$/i.test(name.text.slice(1, -1))) return undefined;
  draft.replace(name, literal(draft.file, name.text.includes('-') ? 'SHA-256' : 'sha256'));
  return {
    summary: 'Hash with SHA-256',
    risk: 'Digests change and grow longer, so stored ones and other programs’ no longer match.',
  };
};

export const longerKey: CallFixer = (site) => {
  const size = nodeAt(site, site.sink.argument);
  const value =
    size.type === 'number' ? size : (propertyOf(size, 'modulusLength') ?? propertyOf(size, 'b'))?.field('value');
  site.draft.replace(value ?? setElsewhere(), '2048');
  return { summary: 'Make the key 2048 bits long', risk: 'Keys and signatures grow longer, and take longer to make.' };
};
