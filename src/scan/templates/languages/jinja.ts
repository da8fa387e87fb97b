import { outputsOf, type TemplateLanguage } from '../template-language.ts';

const TAG = /\{\{[-+~]?(?<value>[^]{1,500}?)[-+~]?\}\}|\{%[-+~]?\s*(?<end>end)?autoescape\b(?<state>[^%]{0,40})%\}/g;
const MARKED_SAFE = /\|\s*(?:safe|safeseq|raw)\b|\bMarkup\(/;

/** Jinja and Django, and their relatives Twig, Nunjucks and Swig. */
export const jinja: TemplateLanguage = {
  id: 'jinja',
  files: /\.(?:html?|jinja2?|j2|twig|njk|nunjucks|swig)$/,
  comments: /\{#(?:(?!\{#)[^]){0,4000}?#\}|\{%-?\s*(comment|raw|verbatim)\b[^]*?(?:\{%-?\s*end\1\s*-?%\}|$)/g,
  outputs(text) {
    const blocksOff: boolean[] = [];
    const tags = outputsOf(text, TAG, ({ groups: { value = '', end, state } = {} }) => {
      if (end) blocksOff.pop();
      else if (state !== undefined) blocksOff.push(/\b(?:off|false)\b/i.test(state));
      return blocksOff.at(-1) === true || MARKED_SAFE.test(value) ? 'raw' : 'escaped';
    });
    return tags.filter(({ expression }) => expression !== '');
  },
  escape: (tag) => tag.replace(/\s*\|\s*(?:safe|raw)\b/g, ''),
};
