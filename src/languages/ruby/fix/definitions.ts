import type { Syntax } from '../../../analysis/syntax.ts';
import type { Draft } from '../../../edits/draft.ts';
import { indentationAt, laidOut, lineEnd, lineStart, startsLine, startWithComments } from '../../../edits/layout.ts';
import type { SourceFile } from '../../../edits/source-file.ts';
import { define } from '../../../edits/top-level.ts';
import { nameIn } from '../literals.ts';
import { isStatic } from '../lower-definitions.ts';
import { childrenOf } from '../lowering.ts';
import { argumentsOf, methodName } from './code.ts';
import { literal, requoted } from './strings.ts';

const TYPES = new Set(['class', 'module']);
const METHODS = new Set(['method', 'singleton_method']);
const MAGIC_COMMENT = /^#(?:!|\s*(?:-\*-|frozen_string_literal|(?:en)?coding|typed)\b)/;

const required = (statement: Syntax) =>
  methodName(statement) === 'require' ? nameIn(argumentsOf(statement)[0]) : undefined;

/** Makes sure that the file requires a part of the standard library. */
export function useFeature(draft: Draft, feature: string): void {
  const { file } = draft;
  const statements = childrenOf(file.root);
  const firstCode = statements.findIndex((statement) => required(statement) === undefined);
  const requires = firstCode < 0 ? statements : statements.slice(0, firstCode);
  if (statements.some((statement) => required(statement) === feature)) return;
  const line = `require ${literal(file, feature)}${file.eol}`;
  const next = requires.find(
    (statement) => (required(statement) ?? '') > feature && !required(statement)?.startsWith('bundler'),
  );
  const last = requires.at(-1);
  if (next) return draft.insert(lineStart(file, next.start), line);
  if (last) return draft.insert(lineEnd(file, last.end), file.eol + line.trimEnd());
  const [first = file.root] = statements;
  const magic = file.comments.findLast(
    ({ start, end }) => end <= first.start && MAGIC_COMMENT.test(file.text.slice(start, end)),
  );
  const start = Math.max(startWithComments(file, first), magic ? lineEnd(file, magic.start) + file.eol.length : 0);
  draft.insert(start, line + (methodName(first) === 'require_relative' ? '' : file.eol));
}

/** Where a new method can go so that the code at some node can call it. */
interface Home {
  /** Absent for the top level, whose methods any object can call. */
  type?: Syntax;
  isStatic?: boolean;
  /** The framework whose request the method runs in. */
  framework?: 'rails' | 'sinatra';
}

function frameworkOf(file: SourceFile, type: Syntax | undefined): Home['framework'] {
  if (!type) return /\bsinatra\b/.test(file.text) ? 'sinatra' : undefined;
  if (
    type.field('name')?.text.endsWith('Controller') &&
    !/Sinatra/i.test(file.text) &&
    !/^\s*(?:get|post) /m.test(type.text)
  )
    return 'rails';
  return type.field('superclass')?.text.includes('Sinatra::') ? 'sinatra' : undefined;
}

export function homeOf(file: SourceFile, node: Syntax): Home {
  const type = node.enclosing(TYPES);
  const method = node.enclosing(METHODS);
  const framework = frameworkOf(file, type);
  if (!type) return { framework };
  const end = type.child('end');
  const isInMethod = method !== undefined && method.start > type.start;
  const isInBlock = node.enclosing(new Set(['do_block', 'block'])) !== undefined;
  if (!end || !startsLine(file, end.start) || type.text.includes('module_function')) return {};
  if (!isInMethod) return framework && isInBlock ? { type, framework } : {};
  if (!isStatic(method)) return { type, framework };
  // A block in a method of a module is often run on some other object, as a Sinatra extension's routes are.
  return type.type === 'module' && (isInBlock || type.text.includes('class_methods')) ? {} : { type, isStatic: true };
}

/** A statement that ends the request, or else raises. */
export function rejection({ framework }: Home, status: 400 | 404, message: string): string {
  if (framework === 'sinatra') return `halt ${status}`;
  if (framework !== 'rails') return `raise ArgumentError, "${message}"`;
  return `raise ActionController::${status === 404 ? 'RoutingError' : 'BadRequest'}, "${message}"`;
}

function addToType(draft: Draft, type: Syntax, code: string, hides: boolean): void {
  const { file } = draft;
  const statements = childrenOf(type.field('body'));
  const indentation = indentationAt(file, statements[0]?.start ?? type.start);
  const offset = lineStart(file, type.child('end')?.start ?? type.end);
  const section = statements.findLast(({ text }) => /^(?:private|protected|public)$/.test(text))?.text ?? 'public';
  // An edit of its own, so that several methods share it.
  if (hides && section === 'public') draft.insert(offset, `${file.eol}${indentation}private${file.eol}`);
  draft.insert(offset, file.eol + indentation + laidOut(file, code, indentation) + file.eol);
}

/** The first statement that could call a method of the file: any after the settings and the methods that open it. */
function firstToRun({ root }: SourceFile): Syntax {
  const isSetting = (statement: Syntax) =>
    (statement.type === 'assignment' ||
      /^(?:require(?:_relative)?|set|enable|disable)$/.test(methodName(statement) ?? '')) &&
    statement.findAll(({ type }) => type.endsWith('block')).length === 0;
  const statements = childrenOf(root);
  const code = statements.slice(
    Math.max(
      statements.findIndex((statement) => !isSetting(statement)),
      0,
    ),
  );
  return code.find(({ type }) => type !== 'method') ?? code[0] ?? root;
}

export interface Method {
  name: string;
  purpose: string;
  parameters: string;
  /** Lines, with a tab for each further level. */
  body: readonly string[];
}

/** Defines a method, unless an earlier fix has, and gives its name. */
export function useMethod(draft: Draft, home: Home, method: Method): string {
  const { file } = draft;
  const lines = method.body.map((line) => line && `\t${requoted(file, line)}`).join('\n');
  const code = (name: string) =>
    `# ${method.purpose}\ndef ${home.isStatic ? 'self.' : ''}${name}(${method.parameters})\n${lines}\nend`;
  const squeezed = (text: string) => text.replace(/\s+/g, ' ');
  const scope = home.type ?? file.root;
  if (squeezed(scope.text).includes(squeezed(code(method.name)))) return method.name;

  const isUsed = (name: string) => new RegExp(`\\b${name}\\b`).test(scope.text);
  let { name } = method;
  for (let suffix = 2; isUsed(name); suffix++) name = `${method.name}${suffix}`;
  if (home.type) {
    addToType(draft, home.type, code(name), !home.isStatic);
    return name;
  }
  return define(draft, { names: [name], code, before: firstToRun(file), blankLines: 1 });
}
