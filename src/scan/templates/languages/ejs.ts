import { outputsOf, rawIf, type TemplateLanguage } from '../template-language.ts';

export const ejs: TemplateLanguage = {
  id: 'ejs',
  files: /\.ejs$/,
  comments: /<%#[^]{0,4000}?%>/g,
  outputs: (text) => outputsOf(text, /<%[-=](?<value>[^]{1,500}?)[-_]?%>/g, rawIf(/^<%-/)),
  escape: (tag) => tag.replace('<%-', '<%='),
};
