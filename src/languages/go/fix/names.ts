import { posix } from 'node:path';
import type { Syntax } from '../../../analysis/syntax.ts';
import type { Draft } from '../../../edits/draft.ts';
import { laidOut } from '../../../edits/layout.ts';
import { oncePerFile, type SourceFile } from '../../../edits/source-file.ts';
import { define } from '../../../edits/top-level.ts';
import { FUNCTIONS } from '../lower-functions.ts';

const DECLARES =
  /^(?:var_spec|const_spec|parameter_declaration|variadic_parameter_declaration|type_spec|type_alias|function_declaration)$/;
const PACKAGE = /^package\s+(\w+)/m;
const TOP_LEVEL = /^(?:func|var|const|type)\s+(\w+)|^(?:var|const|type)\s*\(([^]*?)^\)/gm;

/** The other files of a file's package. */
export const packageMates = oncePerFile(({ text, neighbours }: SourceFile) => {
  const own = PACKAGE.exec(text.replace('\uFEFF', ''))?.[1];
  return neighbours.filter((each) => PACKAGE.exec(each.replace('\uFEFF', ''))?.[1] === own);
});

/** The names that the files of the package declare at their top level. */
export const packageNames = oncePerFile((file: SourceFile) => {
  const declarations = [file.text, ...packageMates(file)].flatMap((text) => [...text.matchAll(TOP_LEVEL)]);
  return new Set(declarations.flatMap(([, name, group = '']) => name ?? group.match(/(?<=^\s+)\w+/gm) ?? []));
});

/** Whether an identifier is the one that brings its name into being. */
export function isDeclaring({ type, role, parent }: Syntax): boolean {
  if (type !== 'identifier' || !parent) return false;
  if (role === 'name') return DECLARES.test(parent.type);
  return (parent.role === 'left' || parent.role === 'alias') && parent.parent?.child(':=') !== undefined;
}

/** Whether a local variable or parameter hides a package's name at a node. */
export function isHidden(name: string, node: Syntax | undefined): boolean {
  for (let inner = node; inner?.parent?.parent; inner = inner.parent) {
    const { start } = inner;
    const earlier = inner.parent.children.filter(({ end }) => end <= start);
    const opensScope = ({ type }: Syntax) =>
      !/^(?:block|func_literal|\w+_case|(?:if|for|select|\w+_switch)_statement)$/.test(type);
    const declares = (each: Syntax) =>
      opensScope(each) && each.findAll((one) => one.text === name && isDeclaring(one), opensScope).length > 0;
    if (earlier.some(declares)) return true;
  }
  return false;
}

/** A name for a new local variable, which hides nothing that its function uses. */
export function localName(draft: Draft, wanted: readonly string[], at: Syntax, owner: string): string {
  return draft.localName(wanted, at.enclosing(FUNCTIONS) ?? draft.file.root, owner);
}

/**
 * Adds a function, type or variable to the package unless it is there, and gives its name. Fixes in other files of the
 * package cannot know of it, so where there are any, the name says which file it belongs to.
 */
export function useHelper(draft: Draft, name: string, code: (name: string) => string): string {
  const { file } = draft;
  const mates = packageMates(file);
  const stem = posix
    .basename(file.path, '.go')
    .replace(/(?:^|[^a-z\d]+)([a-z\d]?)/gi, (_, first: string) => first.toUpperCase());
  const own = mates.length === 0 || stem === 'Main' ? name : `${name}For${stem}`;
  const isFree = (each: string) => !packageNames(file).has(each) && !mates.some((text) => text.includes(each));
  const isOurs = (each: string) => file.text.includes(laidOut(file, code(each)));
  const names = [own, `${own}2`, `${own}3`].filter((each) => isFree(each) || isOurs(each));
  const before =
    file.root.children.find(({ type }) => !/^(?:package_clause|import_declaration)$/.test(type)) ?? file.root;
  const first = file.root.children.find(({ type }) => FUNCTIONS.has(type)) ?? before;
  return define(draft, { names: names.length > 0 ? names : [`${own}Helper`], code, before: first, blankLines: 1 });
}

/** `any` came with Go 1.18, so it is written only where the package has it already. */
export function anyType(file: SourceFile): string {
  const usesAny = (text: string) =>
    /(?:\]|\.{3}|\w )any(?:[,){]|\s*$| [{=])/m.test(
      text.replace(/\/\/.*|"(?:\\.|[^"\\\n])*"|`[^`]*`|\/\*[^]*?\*\//g, ''),
    );
  return [file.text, ...packageMates(file)].some(usesAny) ? 'any' : 'interface{}';
}
