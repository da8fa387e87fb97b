import type { Syntax } from '../../../analysis/syntax.ts';
import type { Draft } from '../../../edits/draft.ts';
import { lineEnd, linesOf, startsLine, startWithComments } from '../../../edits/layout.ts';
import { oncePerFile, type SourceFile } from '../../../edits/source-file.ts';
import type { TextEdit } from '../../../model/proposal.ts';
import { libraryOf, packageNameOf } from '../import-paths.ts';
import { stringValue } from '../literals.ts';
import { isHidden, packageNames } from './names.ts';

export interface Import {
  node: Syntax;
  path: string;
  name: string;
}

export const importsIn = oncePerFile(({ root }: SourceFile): Import[] =>
  root.children
    .filter(({ type }) => type === 'import_declaration')
    .flatMap((declaration) => (declaration.child('import_spec_list') ?? declaration).children)
    .map((node) => {
      const path = stringValue(node.field('path') ?? node);
      return { node, path, name: node.field('name')?.text ?? packageNameOf(path) };
    }),
);

/** The packages whose last use a fix can take away. */
const REPLACED = /^(?:fmt|strings|time|math\/rand(?:\/v2)?|crypto\/(?:md5|sha1)|net\/http)$/;
const isStandard = ({ path }: Import) => !/^[^/]*\./.test(path);

export function importedAs(file: SourceFile, library: string): string | undefined {
  return importsIn(file).find(({ path, name }) => libraryOf(path) === library && !/^[_.]$/.test(name))?.name;
}

function addImport(draft: Draft, path: string, spec: string): void {
  const { file } = draft;
  const insert = (offset: number, text: string) => {
    if (draft.edits.every((edit) => edit.text !== text))
      draft.edits.push({ start: offset, end: offset, text, sortKey: path });
  };
  const all = importsIn(file);
  const grouped = all.filter(({ node }) => node.parent?.type === 'import_spec_list' && startsLine(file, node.start));
  const standard = grouped.filter(isStandard);
  const previous = standard.findLast((each) => each.path <= path)?.node;
  const next = (standard[0] ?? grouped[0])?.node;
  const isAlone = (node: Syntax) => !file.text.slice(node.end, lineEnd(file, node.end)).trim().startsWith(')');
  if (previous && isAlone(previous)) {
    insert(lineEnd(file, previous.end) + file.eol.length, `${file.indent}${spec}${file.eol}`);
  } else if (next) {
    insert(startWithComments(file, next), `${file.indent}${spec}${file.eol}`);
  } else {
    const last = file.root.children.findLast(({ type }) => /^(?:import_declaration|package_clause)$/.test(type));
    const gap = last?.type === 'package_clause' ? file.eol : '';
    insert(lineEnd(file, last?.end ?? 0), `${gap}${file.eol}import ${spec}`);
  }
}

/** The name by which code at a node can use a package of the standard library. It is imported if need be. */
export function usePackage(draft: Draft, path: string, at?: Syntax): string {
  const { file } = draft;
  const present = importsIn(file).find(
    (each) => each.path === path && !/^[_.]$/.test(each.name) && !isHidden(each.name, at),
  );
  if (present) return present.name;
  const plain = packageNameOf(path);
  const isUsed = (name: string) =>
    importsIn(file).some((each) => each.name === name) || packageNames(file).has(name) || isHidden(name, at);
  const other = path.includes('/') ? path.replaceAll('/', '') : `std${plain}`;
  const name = draft.topLevelName([plain, other], path, isUsed);
  addImport(draft, path, name === plain ? `"${path}"` : `${name} "${path}"`);
  return name;
}

const withoutComments = oncePerFile(({ text, comments }: SourceFile) =>
  [...comments, { start: text.length }]
    .map(({ start }, index) => text.slice(comments[index - 1]?.end ?? 0, start))
    .join(' '),
);

export function unusedImports(file: SourceFile, isCandidate: (name: string) => boolean): TextEdit[] {
  const qualifiers = file.root.findAll(
    ({ role, parent }) => role === 'package' || (role === 'operand' && parent?.type === 'selector_expression'),
  );
  const isUsed = (name: string) =>
    qualifiers.some((node) => node.text === name && (node.role === 'package' || !isHidden(name, node)));
  // An unused import does not compile, so one that plainly is goes even from a file that does not parse in full.
  const isUnmentioned = (each: Import) =>
    REPLACED.test(each.path) && !new RegExp(`\\b${each.name}\\s*\\.`).test(withoutComments(file));
  return importsIn(file)
    .filter((each) => !/^[_.C]$/.test(each.name) && !isUsed(each.name))
    .filter((each) => isCandidate(each.name) || isUnmentioned(each))
    .map(({ node }) => {
      const { start, end } = linesOf(file, node.parent?.type === 'import_declaration' ? node.parent : node);
      return { start, end, text: '' };
    });
}
