import { walk } from '../../../analysis/ir-walk.ts';
import type { EntryRule, FunctionView } from '../../../analysis/library/model.ts';
import { scriptOf } from '../runtime/includes.ts';

const DOCUMENT_ROOT = /^(?:.*\/)?(?:public|public_html|htdocs|httpdocs|www|web|webroot)\//;
/** Files in these folders are included by others, or run from a terminal. */
const NOT_SERVED =
  /(?:^|\/)(?:inc|includes?|libs?|library|src|classes|views?|templates?|partials|configs?|resources|routes|bin|tests?)\/|(?<!\.php)$|\.(?:inc|tpl|blade|class)\.php$/i;

/** The methods for which a script reads input, unless it refuses to be requested as WordPress's files do. */
function methodsOf({ node }: FunctionView): string[] {
  const names = new Set<string>();
  walk(node, (inner) => {
    if (inner.op === 'name') names.add(inner.name);
    if (inner.op === 'constant' && inner.value === 'ABSPATH') names.add('ABSPATH');
  });
  if (names.has('ABSPATH')) return [];
  const posts = ['$_POST', '$_FILES', '$_REQUEST'].some((name) => names.has(name));
  const gets = ['$_GET', '$_REQUEST', '$_COOKIE', 'echo', 'header'].some((name) => names.has(name));
  return [...(gets ? ['GET'] : []), ...(posts ? ['POST'] : [])];
}

/** Any file's top level may be what a request runs. One that reads a request or prints a page is a route. */
export const script: EntryRule = (view) => {
  const { run, path, node } = view;
  if (node.name !== '' || scriptOf(run, path)?.node !== node) return undefined;
  const pattern = `/${path.replace(DOCUMENT_ROOT, '')}`;
  const methods = NOT_SERVED.test(pattern) ? [] : methodsOf(view);
  return { parameters: [], routes: methods.map((method) => ({ method, pattern })) };
};
