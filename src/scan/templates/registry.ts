import { blade } from './languages/blade.ts';
import { ejs } from './languages/ejs.ts';
import { erb, sinatraErb } from './languages/erb.ts';
import { handlebars } from './languages/handlebars.ts';
import { jinja } from './languages/jinja.ts';
import { jsp } from './languages/jsp.ts';
import { pug } from './languages/pug.ts';
import { razor } from './languages/razor.ts';
import { thymeleaf } from './languages/thymeleaf.ts';
import { vue } from './languages/vue.ts';
import { webForms } from './languages/web-forms.ts';
import type { TemplateLanguage } from './template-language.ts';

/** An `.html` file can be in any of several languages, so each that claims a file reads it. */
export const TEMPLATE_LANGUAGES: readonly TemplateLanguage[] = [
  jinja,
  ejs,
  handlebars,
  pug,
  erb,
  sinatraErb,
  jsp,
  thymeleaf,
  blade,
  razor,
  webForms,
  vue,
];

export function isTemplate(path: string): boolean {
  return TEMPLATE_LANGUAGES.some(({ files }) => files.test(path));
}
