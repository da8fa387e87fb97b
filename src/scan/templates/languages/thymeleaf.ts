import { outputsOf, rawIf, type TemplateLanguage } from '../template-language.ts';

export const thymeleaf: TemplateLanguage = {
  id: 'thymeleaf',
  files: /\.html?$/,
  outputs: (text) => [
    ...outputsOf(text, /\bth[:-]u?text\s*=\s*(["'])(?<value>[^]{1,500}?)\1/g, rawIf(/^th.utext/)),
    ...outputsOf(text, /\[[[(](?<value>[$*]\{.{1,500}?\})[)\]]\]/g, rawIf(/^\[\(/)),
  ],
  escape: (tag) => tag.replace(/^(th.)utext/, '$1text').replace(/^\[\((.*)\)\]$/, '[[$1]]'),
};
