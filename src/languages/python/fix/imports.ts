import type { Syntax } from '../../../analysis/syntax.ts';
import type { Draft } from '../../../edits/draft.ts';
import { lineEnd, lineStart, linesOf, startWithComments, withSeparator } from '../../../edits/layout.ts';
import { oncePerFile, type SourceFile } from '../../../edits/source-file.ts';
import { define } from '../../../edits/top-level.ts';
import { groupBy } from '../../../model/group-by.ts';
import type { TextEdit } from '../../../model/proposal.ts';
import { contains, type Span } from '../../../model/span.ts';
import { quoteOf } from './strings.ts';

interface Imported {
  statement: Syntax;
  item: Syntax;
  module: string;
  /** Absent when the module itself is imported. */
  member: string | undefined;
  local: string;
}

const STANDARD =
  /^(?:__future__|abc|argparse|ast|asyncio|base64|collections|configparser|contextlib|copy|csv|dataclasses|datetime|decimal|enum|functools|glob|hashlib|hmac|html|http|io|itertools|json|logging|math|mimetypes|os|pathlib|pickle|platform|random|re|secrets|shlex|shutil|socket|sqlite3|ssl|string|subprocess|sys|tarfile|tempfile|textwrap|threading|time|traceback|typing|urllib|uuid|xml|zipfile)\b/;

const isImport = ({ type }: Syntax) => /^(?:future_import|import|import_from)_statement$/.test(type);
const moduleOf = (statement: Syntax) =>
  statement.field('module_name')?.text ??
  (statement.type === 'import_statement' ? (statement.first?.text ?? '') : '__future__');

const importsOf = oncePerFile(({ root }): Imported[] =>
  root
    .findAll(isImport, (node) => !isImport(node))
    .flatMap((statement) =>
      statement.fields('name').map((item) => {
        const name = (item.field('name') ?? item).text;
        const isFrom = statement.type !== 'import_statement';
        const local = item.field('alias')?.text ?? name.split('.')[0] ?? name;
        const module = isFrom ? moduleOf(statement) : item.field('alias') ? name : local;
        return { statement, item, module, member: isFrom ? name : undefined, local };
      }),
    ),
);

/** The imports that open the file, after any docstring, and the statement that follows them. */
const headerOf = oncePerFile(({ root }) => {
  const statements = root.children;
  const start = statements.findIndex(
    (statement) => statement.first?.type !== 'string' || statement.children.length > 1,
  );
  const rest = statements.slice(Math.max(start, 0));
  const end = rest.findIndex((statement) => !isImport(statement));
  return { imports: rest.slice(0, end < 0 ? undefined : end), next: rest[end] ?? root };
});

const FUNCTIONS = new Set(['function_definition', 'lambda']);

const parametersOf = oncePerFile(({ root }) => {
  const isParameter = ({ type, role, parent }: Syntax) =>
    type === 'identifier' && role !== 'value' && /parameters?$|splat_pattern$/.test(parent?.type ?? '');
  return groupBy(root.findAll(isParameter), ({ text }) => text);
});

export function importsModule(file: SourceFile, module: string): boolean {
  return importsOf(file).some((each) => each.module === module || each.module.startsWith(`${module}.`));
}

/** Where code will stand: in a function that a fix adds to the top level, at a node, or anywhere in the file. */
export type Reach = 'top' | Syntax | undefined;

/** The local name of something that the top of the file imports, unless code in reach rebinds that name. */
export function importedAs(file: SourceFile, module: string, member?: string, reach?: Reach): string | undefined {
  const { imports } = headerOf(file);
  const isSame = (each: Imported) => each.module === module && each.member === member;
  const found = importsOf(file).find((each) => isSame(each) && imports.includes(each.statement));
  if (!found) return undefined;
  const isInReach = ({ start, end }: Span) => {
    const owner = file.root.covering({ start, end }).enclosing(FUNCTIONS);
    return !owner || reach === undefined || (reach !== 'top' && contains(owner, reach));
  };
  const isRebound = (file.uses.get(found.local) ?? []).some((use) => {
    const parent = file.parentOf(use);
    if (parent?.op !== 'assign' || parent.target !== use) return false;
    return isInReach(use) && !importsOf(file).some((each) => isSame(each) && contains(each.statement, use));
  });
  return isRebound || parametersOf(file).get(found.local)?.some(isInReach) ? undefined : found.local;
}

function addStatement(draft: Draft, code: string, module: string): void {
  const { file } = draft;
  const { imports, next } = headerOf(file);
  const isStandard = STANDARD.test(module);
  const sortKey = (statement: string, name: string) => `${Number(statement.startsWith('from'))} ${name.toLowerCase()}`;
  const ordinary = imports.filter((statement) => moduleOf(statement) !== '__future__');
  const peers = ordinary.filter(
    (statement) => STANDARD.test(moduleOf(statement)) === isStandard && !moduleOf(statement).startsWith('.'),
  );
  const previous = peers.findLast((statement) => sortKey(statement.text, moduleOf(statement)) < sortKey(code, module));
  const last = imports.at(-1);
  const following = peers[0] ?? (isStandard ? ordinary[0] : undefined);
  const key = `${Number(!isStandard)} ${sortKey(code, module)}`;
  const after = previous ?? (following ? undefined : last);
  if (after) {
    const offset = lineEnd(file, after.end);
    // A new group of imports gets one blank line, however many fixes add to it.
    if (!previous) draft.insertSorted(offset, file.eol, String(Number(!isStandard)));
    return draft.insertSorted(offset, file.eol + code, key);
  }
  const offset = following ? lineStart(file, following.start) : startWithComments(file, next);
  draft.insertSorted(offset, code + file.eol, key);
  if (peers.length === 0) draft.insertSorted(offset, file.eol, `${Number(!isStandard)}~`);
}

/** Whether nothing but imports of this same thing, perhaps inside functions, uses a name. */
function isFreeFor(file: SourceFile, name: string, module: string, member?: string): boolean {
  const same = importsOf(file).filter(
    (each) => each.local === name && each.module === module && each.member === member,
  );
  const bindings = (file.uses.get(name) ?? []).filter(
    (use) => file.parentOf(use)?.op === 'assign' && file.parentOf(use)?.start === use.start,
  );
  return (
    !file.names.has(name) ||
    (same.length > 0 &&
      same.length === bindings.length &&
      same.every(({ statement }) => statement.parent === file.root))
  );
}

/** Imports a module if the file has not, and gives its name. */
export function useModule(draft: Draft, module: string, reach?: Reach): string {
  const present = importedAs(draft.file, module, undefined, reach);
  if (present) return present;
  const name = draft.topLevelName([module, `_${module}`], module, (each) => !isFreeFor(draft.file, each, module));
  addStatement(draft, name === module ? `import ${module}` : `import ${module} as ${name}`, module);
  return name;
}

/** Imports a name from a module if the file has not, and gives its local name. */
export function useMember(draft: Draft, module: string, member: string): string {
  const { file } = draft;
  const present = importedAs(file, module, member);
  if (present) return present;
  const name = draft.topLevelName(
    [member, `${module.split('.').at(-1)}_${member}`],
    `${module}.${member}`,
    (each) => !isFreeFor(file, each, module, member),
  );
  const code = name === member ? member : `${member} as ${name}`;
  const items =
    headerOf(file)
      .imports.find((statement) => statement.field('module_name')?.text === module && statement.field('name'))
      ?.fields('name') ?? [];
  const previous = items.findLast(({ text }) => text < code);
  if (previous) draft.insertItemAfter(previous, code);
  else if (items[0]) draft.insertItemBefore(items[0], code);
  else addStatement(draft, `from ${module} import ${code}`, module);
  return name;
}

/** Code for a function of a standard module, in whichever way the file imports it or can. */
export function useFunction(draft: Draft, module: string, member: string): string {
  const { file } = draft;
  const isModuleUsable = importedAs(file, module) !== undefined || !file.names.has(module);
  return (
    importedAs(file, module, member) ??
    (isModuleUsable ? `${useModule(draft, module)}.${member}` : useMember(draft, module, member))
  );
}

/** Adds a function above the file's first definition. Its code is written with double quotes. */
export function useHelper(draft: Draft, name: string, code: (name: string) => string): string {
  const { file } = draft;
  const { next } = headerOf(file);
  const isDefinition = (node: Syntax) => node.type.endsWith('_definition') || node.type === 'lambda';
  const before = file.root.children.find(
    (statement) =>
      statement.start >= next.start &&
      (isDefinition(statement) || statement.findAll(isDefinition).length > 0 || /\brequest\b/.test(statement.text)) &&
      !isImport(statement),
  );
  const requoted = (text: string) =>
    quoteOf(file) === '"'
      ? text
      : text.replace(/"""[^]*?"""|'[^'\n]*'|"((?:[^"\\\n]|\\.)*)"/g, (all, inner?: string) =>
          inner === undefined || /['"]/.test(inner) ? all : `'${inner}'`,
        );
  return define(draft, {
    names: [name, `_${name}`],
    code: (each) => requoted(code(each)),
    before: before ?? next,
    blankLines: 2,
  });
}

export function unusedImports(file: SourceFile, isCandidate: (name: string) => boolean): TextEdit[] {
  const imports = importsOf(file);
  const isUnused = ({ local }: Imported) =>
    isCandidate(local) &&
    file.root.findAll(
      (node) =>
        (node.type === 'identifier' && node.text === local && node.role !== 'attribute') ||
        (node.type === 'string_content' && node.text === local),
      (node) => !isImport(node),
    ).length === 0;
  return imports.filter(isUnused).flatMap(({ statement, item }) => {
    const items = statement.fields('name');
    // A block must keep a statement.
    if (items.length === 1 && (statement.parent?.children.length ?? 0) < 2) return [];
    const span = items.length > 1 ? withSeparator(items, item) : linesOf(file, statement);
    return span === statement ? [] : [{ start: span.start, end: span.end, text: '' }];
  });
}
