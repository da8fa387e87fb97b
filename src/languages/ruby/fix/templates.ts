import { HOLE } from '../../../analysis/lexers/flat.ts';
import { hasMarkup, lexHtml } from '../../../analysis/lexers/html.ts';
import type { Syntax } from '../../../analysis/syntax.ts';
import type { CallFixer, FixSite } from '../../../edits/emitter.ts';
import { refuse } from '../../../edits/refused.ts';
import { type Atom, render, type StringExpression } from '../../../edits/string-expression.ts';
import { childrenOf } from '../lowering.ts';
import { argumentCode, argumentsOf, asText, definitionOf, methodName, pairNamed, statementOf } from './code.ts';
import { homeOf, useFeature } from './definitions.ts';
import { readString } from './strings.ts';

/** The template's source: the argument, or the value of a variable that is set just before and read nowhere else. */
function sourceOf({ draft: { file }, sink, node }: FixSite): Syntax | undefined {
  const argument = sink.argument && file.root.covering(sink.argument);
  if (argument?.type !== 'identifier') return argument;
  const statement = statementOf(node);
  const siblings = childrenOf(statement.parent);
  const value = definitionOf(argument);
  const uses = file.uses.get(argument.text)?.filter(({ start }) => sink.scope.start <= start && start < sink.scope.end);
  return uses?.length === 2 && value.parent === siblings[siblings.indexOf(statement) - 1] ? value : undefined;
}

/** Whether each value is text from outside that stands in the template's own text. */
function holdsOnlyText({ sink }: FixSite, text: string): boolean {
  const isPlain = sink.readings
    .flat()
    .every((piece) =>
      piece.kind === 'hole'
        ? piece.raw || piece.scalar
        : piece.via.length < 2 && (text.includes(piece.text.trim()) || /^[\w ]*$/.test(piece.text)),
    );
  const isEscapable = lexHtml(text).every(
    (context) =>
      context.kind === 'text' ||
      (context.kind === 'attribute' && context.quote !== '' && /^(?:value|title|alt|placeholder)$/.test(context.name)),
  );
  return isPlain && isEscapable && !/<%(?:(?!%>)[^])*\0/.test(text);
}

function printing(expression: StringExpression, codeFor: (value: Syntax) => string): string {
  const atoms = expression.atoms.map(
    (atom): Atom =>
      atom.kind === 'slot' && atom.value
        ? { kind: 'character', operand: atom.operand, text: `<%= ${codeFor(atom.value)} %>` }
        : atom,
  );
  return render(expression, atoms);
}

/** Has an ERB template print the values that were written into its source. */
export const printValues: CallFixer = (site) => {
  const { draft, node, sink } = site;
  const isRails = sink.api.startsWith('ActionController::');
  const seesLocals =
    sink.api === 'ERB.new' &&
    methodName(node.parent) === 'result' &&
    node.parent?.field('arguments')?.text === '(binding)';
  const last = argumentsOf(node).at(-1);
  const takesLocals =
    (isRails || sink.api.endsWith('.erb')) && last?.type !== 'hash' && !pairNamed(argumentsOf(node), 'locals');
  const source = seesLocals || takesLocals ? sourceOf(site) : undefined;
  const expression = source && readString(draft.file, source);
  if (!expression || expression.format || !last) return undefined;

  const text = expression.atoms.map((atom) => (atom.kind === 'slot' ? HOLE : atom.text)).join('');
  if (!holdsOnlyText(site, text.replaceAll('\r\n', '\n'))) {
    refuse(
      'template-from-input',
      'The value is code or markup of the template, not text in it. Pass it as a local variable by hand.',
    );
  }
  const isPage = hasMarkup(text.replace(/<%[^]*?%>/g, '')) || homeOf(draft.file, node).framework !== undefined;
  const escapes = !isRails && (!seesLocals || isPage);
  if (escapes) useFeature(draft, 'cgi');
  const locals = new Map<string, string>();
  const codeFor = (value: Syntax) => {
    const code = argumentCode({ node: value, code: value.text });
    if (seesLocals)
      return escapes ? `CGI.escapeHTML(${asText({ node: value, code: value.text, converted: true, sink })})` : code;
    const wanted = `${/[a-z_]\w*(?=\W*$)/.exec(code)?.[0] ?? 'value'}_text`;
    const name = locals.get(code) ?? ([...locals.values()].includes(wanted) ? `${wanted}${locals.size}` : wanted);
    locals.set(code, name);
    return escapes ? `CGI.escapeHTML(${name}.to_s)` : name;
  };
  draft.replace(expression, printing(expression, codeFor));
  if (!seesLocals)
    draft.insertItemAfter(last, `locals: { ${[...locals].map(([code, name]) => `${name}: ${code}`).join(', ')} }`);
  return { summary: 'Have the template print the values instead of running them' };
};
