import { HOLE } from '../../../analysis/lexers/flat.ts';
import { lexHtml } from '../../../analysis/lexers/html.ts';
import type { CallFixer } from '../../../edits/emitter.ts';
import { refuse } from '../../../edits/refused.ts';
import { type Atom, render } from '../../../edits/string-expression.ts';
import { argumentCode, argumentsOf, pairNamed } from './code.ts';
import { useFeature } from './definitions.ts';
import { readString } from './strings.ts';

/** Makes the values that are written into an ERB template its local variables, which it prints escaped. */
export const passAsLocals: CallFixer = ({ draft, node, sink }) => {
  const { file } = draft;
  const isRails = sink.api.startsWith('ActionController::');
  const written = sink.argument && file.root.covering(sink.argument);
  const expression = written && (isRails || sink.api.endsWith('.erb')) ? readString(file, written) : undefined;
  const last = argumentsOf(node).at(-1);
  if (!expression || expression.format || !last || last.type === 'hash' || pairNamed(argumentsOf(node), 'locals'))
    return undefined;

  const text = expression.atoms.map((atom) => (atom.kind === 'slot' ? HOLE : atom.text)).join('');
  const isPlain = sink.readings
    .flat()
    .every((piece) =>
      piece.kind === 'hole'
        ? piece.raw || piece.scalar
        : piece.via.length < 2 && (piece.via.length === 0 || text.includes(piece.text)),
    );
  if (!isPlain || /<%(?:(?!%>)[^])*\0/.test(text) || lexHtml(text).some(({ kind }) => kind !== 'text')) {
    refuse(
      'template-from-input',
      'The value is code or markup of the template, not text in it. Pass it as a local variable by hand.',
    );
  }
  if (!isRails) useFeature(draft, 'cgi');
  const locals = new Map<string, string>();
  const atoms = expression.atoms.map((atom): Atom => {
    if (atom.kind !== 'slot' || !atom.value) return atom;
    const code = argumentCode({ node: atom.value, code: atom.code });
    const word = /[a-z_]\w*(?=\W*$)/.exec(code)?.[0];
    const name =
      locals.get(code) ??
      `${word ?? 'value'}_text${[...locals.values()].includes(`${word ?? 'value'}_text`) ? locals.size : ''}`;
    locals.set(code, name);
    return {
      kind: 'character',
      operand: atom.operand,
      text: `<%= ${isRails ? name : `CGI.escapeHTML(${name}.to_s)`} %>`,
    };
  });
  draft.replace(expression, render(expression, atoms));
  draft.insertItemAfter(last, `locals: { ${[...locals].map(([code, name]) => `${name}: ${code}`).join(', ')} }`);
  return { summary: 'Pass the values to the template as local variables' };
};
