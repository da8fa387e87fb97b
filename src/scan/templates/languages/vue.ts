import { outputsOf, rawIf, type TemplateLanguage } from '../template-language.ts';

export const vue: TemplateLanguage = {
  id: 'vue',
  files: /\.(?:vue|html?)$/,
  outputs: (text) => outputsOf(text, /\bv-(?:html|text)\s*=\s*(["'])(?<value>[^]{1,500}?)\1/g, rawIf(/^v-html/)),
  escape: (tag) => tag.replace('v-html', 'v-text'),
};
