import type { Syntax } from '../../../analysis/syntax.ts';
import type { Draft } from '../../../edits/draft.ts';
import { endsLine, indentationAt, laidOut, lineEnd } from '../../../edits/layout.ts';
import { refuse } from '../../../edits/refused.ts';
import { hasModifier } from '../names.ts';
import { METHODS, type Method } from './method-texts.ts';
import { braced } from './tree.ts';
import { hasNullableReferences, useType } from './usings.ts';

const CLASSES: ReadonlySet<string> = new Set(['class_declaration', 'record_declaration', 'struct_declaration']);

function codeOf(draft: Draft, { purpose, signature, body }: Method, name: string, isMember: boolean): string {
  const { file } = draft;
  const lines = body.map((line) => (typeof line === 'string' ? line : braced(file, line[0], line.slice(1))));
  const head = `${isMember ? 'private ' : ''}static ${signature.replace('#', name)}`;
  return `// ${purpose}\n${braced(file, head, lines)}`
    .replaceAll('¿', hasNullableReferences(file) ? '?' : '')
    .replace(/«(.*?)»/g, (_, type: string) => useType(draft, type));
}

/** Each file of a partial class has to choose names that the others cannot. */
function suffixFor(path: string, type: Syntax | undefined): string {
  const stem = path.replace(/^.*\/|(?:\.(?:as[pchm]x|cshtml|razor|[mM]aster))?\.cs$/g, '');
  const isMain =
    !type || !hasModifier(type, 'partial') || type.field('name')?.text === stem || /\.as[pchm]x\.cs$/.test(path);
  return isMain ? '' : `For${stem.replace(/^.*\.|\W/g, '')}`;
}

/** Code that calls a method which is added to the class around `near`, or after the top-level statements. */
export function callMethod(draft: Draft, near: Syntax, kind: keyof typeof METHODS, args: string): string {
  const { file } = draft;
  const method: Method = METHODS[kind];
  const type = near.enclosing(CLASSES);
  const isTopLevel = near.enclosing(new Set(['global_statement'])) !== undefined;
  const siblings = isTopLevel
    ? file.root.children.filter((each) => each.type === 'global_statement')
    : type?.field('body')?.children;
  const last = siblings?.findLast((each) => !each.type.startsWith('preproc_'));
  if (!last) refuse('no-room', 'The fix needs a private method, and this type can hold none. Fix it by hand.');
  const indentation = indentationAt(file, last.start);
  const written = (name: string) => laidOut(file, codeOf(draft, method, name, !isTopLevel), indentation);

  const wanted = method.name + suffixFor(file.path, type);
  const isMentioned = (name: string) => new RegExp(`\\b${name}\\b`).test((type ?? file.root).text);
  const present = [wanted, `${wanted}2`].find(
    (name) => isMentioned(name) && (type ?? file.root).text.includes(written(name)),
  );
  if (present) return `${present}(${args})`;
  const name = draft.topLevelName([wanted], kind, (each) => isMentioned(each));
  draft.insert(
    endsLine(file, last.end) ? lineEnd(file, last.end) : last.end,
    file.eol.repeat(2) + indentation + written(name),
  );
  return `${name}(${args})`;
}
