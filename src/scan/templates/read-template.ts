import type { Span } from '../../model/span.ts';
import type { SourceFile } from '../discover.ts';
import { TEMPLATE_LANGUAGES } from './registry.ts';
import type { Output, TemplateLanguage } from './template-language.ts';

export interface Template {
  path: string;
  /** With its comments blanked. */
  text: string;
  comments: Span[];
  outputs: (Output & { language: TemplateLanguage })[];
}

const HTML_COMMENT = /<!--[^]*?(?:-->|$)/g;
const MODE_ORDER = ['raw', 'unescaped', 'escaped'];

export function readTemplate({ path, text: source }: SourceFile): Template {
  const languages = TEMPLATE_LANGUAGES.filter(({ files }) => files.test(path));
  const comments: Span[] = [];
  let text = source.replace(/^\uFEFF/, ' ');
  for (const pattern of [...languages.flatMap((language) => language.comments ?? []), HTML_COMMENT]) {
    const before = text;
    text = '';
    for (const { 0: comment, index } of before.matchAll(pattern)) {
      comments.push({ start: index, end: index + comment.length });
      text += before.slice(text.length, index) + comment.replace(/./g, ' ');
    }
    text += before.slice(text.length);
  }

  const found = languages
    .flatMap((language) => language.outputs(text).map((output) => ({ ...output, language })))
    .toSorted((a, b) => a.start - b.start || MODE_ORDER.indexOf(a.mode) - MODE_ORDER.indexOf(b.mode));
  // Two languages can read one tag. The less safe reading counts.
  const outputs = found.filter((output, index) => output.start !== found[index - 1]?.start);
  return { path, text, comments, outputs };
}
