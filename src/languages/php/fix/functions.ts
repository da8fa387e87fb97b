import type { Draft } from '../../../edits/draft.ts';
import { laidOut, startsLine } from '../../../edits/layout.ts';
import { refuse } from '../../../edits/refused.ts';
import { define } from '../../../edits/top-level.ts';

/** A small function that a fix adds. Its name is global, so it is one that no project is likely to have. */
export interface AddedFunction {
  name: string;
  purpose: string;
  parameters: string;
  /** Lines, with a tab for each level. */
  body: readonly string[];
}

const HEADER = /^(?:php_tag|declare_statement|namespace_definition|namespace_use_declaration)$/;

export function rejection(message: string): string {
  return `throw new \\InvalidArgumentException('${message}');`;
}

function codeOf({ purpose, parameters, body }: AddedFunction, name: string, isNamespaced: boolean): string {
  // Another file that the same request includes may have been given the function too.
  return [
    `if (!function_exists(${isNamespaced ? `__NAMESPACE__ . '\\\\${name}'` : `'${name}'`})) {`,
    `\t/** ${purpose} */`,
    `\tfunction ${name}(${parameters})`,
    '\t{',
    ...body.map((line) => `\t\t${isNamespaced ? line : line.replace('new \\', 'new ')}`),
    '\t}',
    '}',
  ].join('\n');
}

/** Code that calls the function, which is added at the top of the file. */
export function callAdded(draft: Draft, added: AddedFunction, ...args: string[]): string {
  const { file } = draft;
  const top = file.root.children;
  const namespaces = top.filter(({ type }) => type === 'namespace_definition');
  const code = (name: string) => codeOf(added, name, namespaces.length > 0);
  const first = top.find(({ type }) => !HEADER.test(type));
  const hasRoom = first && !first.type.startsWith('text') && startsLine(file, first.start) && top[0]?.text !== '<?=';
  const hasHeader = top.some(({ type }) => type !== 'php_tag' && HEADER.test(type));
  const isBraced = namespaces.length > 1 || namespaces[0]?.field('body') !== undefined;
  if (isBraced || (!hasRoom && (hasHeader || file.text.startsWith('#!')))) {
    refuse(
      'no-room-for-function',
      'The fix needs a small function, and the top of the file has no place for one. Fix it by hand.',
    );
  }
  const call = (name: string) => `${name}(${args.join(', ')})`;
  if (hasRoom) return call(define(draft, { names: [added.name], code, before: first, blankLines: 1 }));
  if (file.text.includes(laidOut(file, code(added.name)))) return call(added.name);
  // PHP drops the line end after `?>`, so the page is the same.
  const name = draft.topLevelName([added.name], code(''));
  draft.insert(Number(file.text.startsWith('\uFEFF')), laidOut(file, `<?php\n${code(name)}\n?>\n`));
  return call(name);
}
