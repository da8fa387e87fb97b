import { outputsOf, rawIf, type TemplateLanguage } from '../template-language.ts';

export const blade: TemplateLanguage = {
  id: 'blade',
  files: /\.blade\.php$/,
  comments: /\{\{--[^]*?(?:--\}\}|$)|@verbatim\b[^]*?(?:@endverbatim|$)/g,
  outputs: (text) => outputsOf(text, /(?<!@)\{(?:!!|\{)(?<value>[^]{1,500}?)(?:!!|\})\}/g, rawIf(/^\{!!/)),
  escape: (tag) => tag.replace(/^\{!!(.*)!!\}$/s, '{{$1}}'),
};
