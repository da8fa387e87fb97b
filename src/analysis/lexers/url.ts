import { HOLE } from './flat.ts';

/**
 * What a value controls, given the text before it. `start`: the whole address. `after-slash`: it can make a path into
 * `//host`. `host`: it is, or extends, the host name. `rest`: only the path or query, or the start is not known.
 */
export type UrlContext = 'start' | 'after-slash' | 'host' | 'rest';

/** A host's name has at most 253 characters, so text this long has left it behind. */
const MAX_PREFIX_LENGTH = 2000;

export function urlContext(before: string): UrlContext {
  const prefix = before.trimStart();
  if (prefix === '') return 'start';
  if (prefix.length > MAX_PREFIX_LENGTH) return 'rest';
  if (prefix === '/') return 'after-slash';
  const authority = /^(?:[A-Za-z\0][\w+.-]*:)?\/\/([^/?#]*)$/.exec(prefix)?.[1];
  return authority === undefined || authority.endsWith(HOLE) ? 'rest' : 'host';
}
