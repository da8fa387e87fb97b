import { outputsOf, rawIf, type TemplateLanguage } from '../template-language.ts';

export const erb: TemplateLanguage = {
  id: 'erb',
  files: /(?:^|\/)[^/.]+(?:\.html?(?:\+\w+)?)?\.erb$|\.rhtml$/,
  comments: /<%-? ?#[^]{0,4000}?%>/g,
  outputs: (text) =>
    outputsOf(text, /<%==?(?<value>[^]{1,500}?)-?%>/g, rawIf(/^<%==|(?<![.\w])raw[ (]|\.html_safe\b(?!\?)/)),
  escape: (tag) =>
    tag
      .replace('<%==', '<%=')
      .replace(/^(<%=\s*)raw(?: +|\((.*)\)(?=\s*-?%>))/s, '$1$2')
      .replace(/\.html_safe\b/g, ''),
};
