import type { FunctionView } from '../../../analysis/library/model.ts';
import type { Program } from '../../../analysis/semantics.ts';

const patternsByProgram = new WeakMap<Program, Map<string, string[]>>();

/** The text of each element of one name. These elements do not nest and have no attributes that matter. */
function contentsOf(xml: string, element: string): string[] {
  const opened = xml.split(new RegExp(`<${element}(?:\\s[^<>]*)?>`)).slice(1);
  return opened.map((rest) => (rest.split(`</${element}>`, 1)[0] ?? '').trim());
}

export function withoutComments(xml: string): string {
  return xml.replace(/<!--[^]*?(?:-->|$)/g, '');
}

function readMappings({ manifests }: Program): Map<string, string[]> {
  const patterns = new Map<string, string[]>();
  for (const [path, text] of manifests) {
    if (!path.endsWith('web.xml')) continue;
    const xml = withoutComments(text);
    const nameIn = (part: string) => contentsOf(part, 'servlet-name')[0];
    const classes = new Map(
      contentsOf(xml, 'servlet').map((part) => [nameIn(part), contentsOf(part, 'servlet-class')[0]]),
    );
    for (const mapping of contentsOf(xml, 'servlet-mapping')) {
      const type = classes.get(nameIn(mapping));
      if (type) patterns.set(type, [...(patterns.get(type) ?? []), ...contentsOf(mapping, 'url-pattern')]);
    }
  }
  return patterns;
}

/** The addresses that the project's `web.xml` files give a servlet class. */
export function mappingsOf({ run: { program }, path }: FunctionView, className: string): string[] {
  const patterns = patternsByProgram.get(program) ?? readMappings(program);
  patternsByProgram.set(program, patterns);
  const namespace = program.modules.get(path)?.namespace;
  return patterns.get(namespace ? `${namespace}.${className}` : className) ?? [];
}
