import { oncePerFile, type SourceFile } from '../../../edits/source-file.ts';

export interface Style {
  quote: string;
  semicolon: string;
  typed: boolean;
  isModule: boolean;
  /** A space stands between a function's name and its parameters. */
  spacedParameters: boolean;
}

/** How a file is written, going by what most of it does. */
export const styleOf = oncePerFile(({ root, path, text }): Style => {
  const nodes = root.findAll(({ type }) =>
    /^(?:string|(?:expression|return|import)_statement|(?:lexical|variable|function)_declaration)$/.test(type),
  );
  const mostly = (types: RegExp, test: (last: string, first: string) => boolean) => {
    const own = nodes.filter(({ type, parent }) => types.test(type) && parent?.type !== 'jsx_attribute');
    return own.filter(({ start, end }) => test(text.charAt(end - 1), text.charAt(start))).length * 2 > own.length;
  };
  return {
    quote: mostly(/^string$/, (_, first) => first === '"') ? '"' : "'",
    semicolon: mostly(/_statement$|^(?:lexical|variable)/, (last) => last !== ';') ? '' : ';',
    typed: /\.[cm]?tsx?$/.test(path),
    isModule:
      path.endsWith('.mjs') || root.all.some(({ type }) => type === 'import_statement' || type === 'export_statement'),
    spacedParameters: /^(?:export )?(?:async )?function \w+ \(/m.test(text),
  };
});

/**
 * Adapts code to a file. The code is written with single quotes and semicolons, and with type annotations between
 * `«` and `»`.
 */
export function styled(file: SourceFile, code: string): string {
  const { quote, semicolon, typed, spacedParameters } = styleOf(file);
  const tokens = /\/\/.*|`[^`]*`|"(?:[^"\\\n]|\\.)*"|(?<=[( !])\/(?:\[[^\]]*\]|\\.|[^/\\\n])+\/|'((?:[^'\\\n]|\\.)*)'/g;
  return code
    .replace(/«([^»]*)»/g, typed ? '$1' : '')
    .replace(tokens, (all, inner?: string) =>
      inner === undefined || inner.includes(quote) ? all : quote + inner + quote,
    )
    .replace(/;$/gm, semicolon)
    .replace(/^(function \w+)\(/gm, spacedParameters ? '$1 (' : '$1(');
}
