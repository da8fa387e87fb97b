import { outputsOf, rawIf, type TemplateLanguage } from '../template-language.ts';

const INTERPOLATION = /(?<!\\)[#!]\{(?<value>[^}\n]{1,500})\}/g;
/** A tag with its classes and attributes, or nothing, and then `=` or `!=`. */
const BUFFERED =
  /(?<!\S)(?=\S)(?<=^[ \t]{0,200})(?:[\w.#-]{1,200}(?:\(.{0,500}?\))?(?:: [\w.#-]{1,200}(?:\(.{0,500}?\))?)?)?(?<mark>!?)=(?!=)(?<value>.+)/gm;
const ATTRIBUTE = /(?<=[(, ])[\w-]{1,40}!=(?!=)(?<value>[^\s,)]{1,200})/g;
const CODE_LINE = /^[ \t]*(?:-|(?:else )?if |unless |while |each |case ).*/gm;

export const pug: TemplateLanguage = {
  id: 'pug',
  files: /\.(?:pug|jade)$/,
  comments: /(?=\/\/)(?<=^([ \t]{0,200}))\/\/.*(?:\r?\n\1[ \t].*)*/gm,
  outputs(source) {
    const text = source.replace(CODE_LINE, (line) => ' '.repeat(line.length));
    return [
      ...outputsOf(text, BUFFERED, ({ groups }) => (groups?.mark ? 'raw' : 'escaped')),
      ...outputsOf(text, INTERPOLATION, rawIf(/^!/)),
      ...outputsOf(text, ATTRIBUTE, 'raw').filter(({ start }) =>
        /\([^)\n]*$/.test(text.slice(Math.max(start - 200, 0), start)),
      ),
    ];
  },
  escape: (tag) => tag.replace(/^!\{/, '#{').replace(/^([\w.#-]*(?:\([^()]*\))?)!=/, '$1='),
};
