import { outputsOf, rawIf, type TemplateLanguage } from '../template-language.ts';

const TAG = /\{\{~?[{&]?(?![#/>^]|\s*else\b)(?<value>[^{}]{1,500}?)\}?~?\}\}(?!\})/g;

/** Handlebars and Mustache. */
export const handlebars: TemplateLanguage = {
  id: 'handlebars',
  files: /\.(?:hbs|handlebars|mustache|hjs|html?)$/,
  comments: /\{\{~?!--[^]{0,4000}?--~?\}\}|\{\{~?![^]{0,4000}?\}\}/g,
  outputs: (text) => outputsOf(text, TAG, rawIf(/^\{\{~?[{&]/)),
  escape: (tag) => tag.replace(/^(\{\{~?)(?:\{(.*)\}|&(.*?))(?=~?\}\}$)/s, '$1$2$3'),
};
