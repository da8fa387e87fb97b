import { outputsOf, type TemplateLanguage } from '../template-language.ts';

const OUT_TAG = /<c:out\b[^>]{0,200}?\bvalue\s*=\s*(["'])(?:\$\{|<%=)(?<value>[^]{1,500}?)(?:\}|%>)\1[^>]{0,200}>/g;
/** Tag libraries and scriptlets get their values as objects, and do not print them. */
const NOT_PRINTED = /<\w{1,20}:(?:"[^"]{0,500}"|'[^']{0,500}'|[^"'>]){0,500}>/g;

export const jsp: TemplateLanguage = {
  id: 'jsp',
  files: /\.(?:jsp[xf]?|tag)$/,
  comments: /<%--[^]*?(?:--%>|$)/g,
  outputs(text) {
    const printed = text.replace(NOT_PRINTED, (tag) => ' '.repeat(tag.length));
    return [
      ...outputsOf(text, OUT_TAG, ([tag]) => (/escapeXml\s*=\s*["']false/.test(tag) ? 'raw' : 'escaped')),
      ...outputsOf(printed, /<%=(?<value>[^]{1,500}?)%>/g, 'unescaped'),
      ...outputsOf(printed, /(?<![.\w])out\.print(?:ln)?\((?<value>.{1,500})\)(?=\s*;)/g, 'unescaped'),
      ...outputsOf(printed, /(?<!\\)\$\{(?<value>[^}]{1,500})\}/g, 'unescaped'),
    ];
  },
  escape: (tag) => tag.replace(/\s+escapeXml\s*=\s*["']false["']/, ''),
};
