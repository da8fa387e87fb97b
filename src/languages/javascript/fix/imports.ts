import type { Syntax } from '../../../analysis/syntax.ts';
import type { Draft } from '../../../edits/draft.ts';
import { lineEnd, lineStart, linesOf, startWithComments, withSeparator } from '../../../edits/layout.ts';
import { oncePerFile, type SourceFile } from '../../../edits/source-file.ts';
import { define } from '../../../edits/top-level.ts';
import type { TextEdit } from '../../../model/proposal.ts';
import { FUNCTIONS } from './calls.ts';
import { styled, styleOf } from './style.ts';

interface Imported {
  statement: Syntax;
  item: Syntax;
  /** Without `node:`. */
  module: string;
  /** Absent when the module itself is imported. */
  member: string | undefined;
  local: string;
}

const BUILT_IN = /^(?:assert|child_process|crypto|events|fs|https?|net|os|path|stream|url|util|zlib)\b/;

const nameIn = (source: Syntax | undefined) => source?.text.slice(1, -1).replace(/^node:/, '');

function importsIn(statement: Syntax): Imported[] {
  const [declarator] = statement.children;
  const value = statement.children.length === 1 ? declarator?.field('value') : undefined;
  const required = value?.field('function')?.text === 'require' ? value.field('arguments')?.first : undefined;
  const module = nameIn(
    statement.type === 'import_statement' && !statement.child('type') ? statement.field('source') : required,
  );
  const bound = required ? declarator?.field('name') : statement.child('import_clause');
  if (module === undefined || !bound) return [];
  const items =
    bound.type === 'identifier'
      ? [bound]
      : bound.children.flatMap((child) => (child.type === 'named_imports' ? child.children : child));
  return items.map((item) => {
    const isWhole = item.type === 'identifier' || item.type === 'namespace_import';
    const member = isWhole ? undefined : (item.field('name') ?? item.field('key') ?? item).text;
    return { statement, item, module, member, local: (item.children.at(-1) ?? item).text };
  });
}

const importsOf = oncePerFile(({ root }) => root.children.flatMap(importsIn));

/** The imports that open the file, after any directive, and the statement that follows them. */
const headerOf = oncePerFile(({ root }) => {
  const statements = root.children.filter(
    (node) =>
      node.type !== 'hash_bang_line' && !(node.type === 'expression_statement' && node.first?.type === 'string'),
  );
  const end = statements.findIndex(
    (node) => node.type !== 'import_statement' && !/^(?:const|let|var) [^=]+= *require\(/.test(node.text),
  );
  return { imports: statements.slice(0, end < 0 ? undefined : end), next: statements[end] ?? root };
});

/** How often each name is declared anywhere in the file. */
const declarationsOf = oncePerFile(({ root }) => {
  const counts = new Map<string, number>();
  const declares = ({ type, role, parent }: Syntax) =>
    type === 'shorthand_property_identifier_pattern' ||
    (type === 'identifier' &&
      (/^(?:name|pattern|parameter|alias)$/.test(role ?? '') ||
        /_pattern$|^formal_parameters$|^import_clause$|^namespace_import$/.test(parent?.type ?? '')));
  for (const { text } of root.findAll(declares)) counts.set(text, (counts.get(text) ?? 0) + 1);
  return counts;
});

/** The local name of something that the file imports, unless other code declares that name too. */
export function importedAs(file: SourceFile, module: string, member?: string): string | undefined {
  const found = importsOf(file).find((each) => each.module === module && each.member === member);
  return found && (declarationsOf(file).get(found.local) ?? 0) <= 1 ? found.local : undefined;
}

function addStatement(draft: Draft, module: string, name: string, member?: string): void {
  const { file } = draft;
  const { isModule, typed } = styleOf(file);
  const { imports, next } = headerOf(file);
  const source = /['"]node:/.test(file.text) ? `node:${module}` : module;
  const bound =
    member === undefined ? name : `{ ${member === name ? name : `${member}${isModule ? ' as' : ':'} ${name}`} }`;
  const hasDefaults = importsOf(file).some((each) => BUILT_IN.test(each.module) && each.item.type === 'identifier');
  // `import * as` needs no `esModuleInterop`.
  const code = styled(
    file,
    isModule
      ? `import ${typed && !member && !hasDefaults ? '* as ' : ''}${bound} from '${source}';`
      : `const ${bound} = require('${source}');`,
  );
  const previous = importsOf(file).findLast(
    (each) => imports.includes(each.statement) && BUILT_IN.test(each.module) && each.module <= module,
  );
  if (previous) draft.insertSorted(lineEnd(file, previous.statement.end), file.eol + code, module);
  else if (imports[0]) draft.insertSorted(lineStart(file, imports[0].start), code + file.eol, module);
  else draft.insert(startWithComments(file, next), code + file.eol.repeat(2));
}

/** Imports one of Node's own modules if the file has not, and gives its name. */
export function useModule(draft: Draft, module: string): string {
  const present = importedAs(draft.file, module);
  if (present) return present;
  const name = draft.topLevelName([module, `node${module.charAt(0).toUpperCase()}${module.slice(1)}`], module);
  addStatement(draft, module, name);
  return name;
}

/** Code for a function of one of Node's own modules, in the way that the file imports it. */
export function useFunction(draft: Draft, module: string, member: string): string {
  const { file } = draft;
  const whole = importedAs(file, module);
  const present = importedAs(file, module, member) ?? (whole && `${whole}.${member}`);
  if (present) return present;
  const name = draft.topLevelName([member], `${module}.${member}`);
  const siblings = importsOf(file).filter((each) => each.module === module && each.member !== undefined);
  const previous = siblings.findLast(({ local }) => local < name);
  if (previous && name === member) draft.insertItemAfter(previous.item, name);
  else if (siblings[0] && name === member) draft.insertItemBefore(siblings[0].item, name);
  else addStatement(draft, module, name, member);
  return name;
}

/** Adds a function above the first statement that has one. Its code is written as for `styled`. */
export function useHelper(draft: Draft, name: string, code: (name: string) => string): string {
  const { file } = draft;
  const { next } = headerOf(file);
  const hasFunction = (statement: Syntax) =>
    FUNCTIONS.has(statement.type) || statement.findAll(({ type }) => FUNCTIONS.has(type)).length > 0;
  const before =
    file.root.children.find((statement) => statement.start >= next.start && hasFunction(statement)) ?? next;
  return define(draft, {
    names: [name, `${name}Safely`],
    code: (each) => styled(file, code(each)),
    before,
    blankLines: 1,
  });
}

export function unusedImports(file: SourceFile, isCandidate: (name: string) => boolean): TextEdit[] {
  const isUnused = ({ local, statement }: Imported) =>
    isCandidate(local) &&
    file.root.findAll(
      ({ type, text }) => /^(?:type_|shorthand_property_)?identifier$/.test(type) && text === local,
      (node) => node !== statement,
    ).length === 0;
  return importsOf(file)
    .filter(isUnused)
    .map(({ statement, item }) => {
      const items = importsOf(file)
        .filter((each) => each.statement === statement)
        .map((each) => each.item);
      const siblings = items.filter(({ parent }) => parent === item.parent);
      const { start, end } =
        items.length === 1
          ? linesOf(file, statement)
          : withSeparator(
              siblings.length > 1 ? siblings : (statement.child('import_clause')?.children ?? items),
              siblings.length > 1 || item.parent?.type === 'import_clause' ? item : (item.parent ?? item),
            );
      return { start, end, text: '' };
    });
}
