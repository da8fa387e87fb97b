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

const SINATRA_ESCAPED = /^<%=\s*(?:h|erb|partial|(?:Rack::Utils\.)?escape_html|CGI\.escapeHTML)[ (]/;

/** Outside Rails, whose views lie in `app/views` and name their format, ERB escapes nothing. */
export const sinatraErb: TemplateLanguage = {
  id: 'sinatra-erb',
  files: /(?<!(?:^|\/)app)(?:^|\/)views\/(?:[^/]+\/){0,3}[^/.]+\.erb$/,
  comments: erb.comments,
  outputs: (text) =>
    outputsOf(text, /<%=(?!=)(?<value>[^]{1,500}?)-?%>/g, ([tag]) =>
      SINATRA_ESCAPED.test(tag) ? 'escaped' : 'unescaped',
    ),
  escape: (tag) =>
    tag
      .replace(/^<%=\s*([^#;\n]*?)(\s*-?%>)$/, '<%= Rack::Utils.escape_html(($1).to_s)$2')
      .replace(/\(\(([\w@.:[\]'"]+)\)\.to_s/, '($1.to_s'),
};
