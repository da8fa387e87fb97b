import { hasMarkup } from '../../../../analysis/lexers/html.ts';
import type { Syntax } from '../../../../analysis/syntax.ts';
import type { Draft } from '../../../../edits/draft.ts';
import type { CallFixer, FixSite } from '../../../../edits/emitter.ts';
import { refuse } from '../../../../edits/refused.ts';
import { contains } from '../../../../model/span.ts';
import { argumentsOf, propertyOf, removeOption, statementOf } from '../calls.ts';
import { literal } from '../strings.ts';
import { dangerousIn, isPlainRead, methodName, nodeAt, writtenAs } from './values.ts';

export const noEntities: CallFixer = ({ draft, node }) => {
  const option = propertyOf(argumentsOf(node)[1], 'noent');
  if (option) removeOption(draft, node, option);
  return option && { summary: 'Stop the XML parser from expanding entities' };
};

export const plainData: CallFixer = ({ draft, node, sink }) => {
  if (sink.api.startsWith('js-yaml.')) {
    const name = methodName(node);
    draft.replace(name, name.text.replace('load', 'safeLoad'));
    return { summary: 'Load the YAML as plain data' };
  }
  const callee = node.field('function');
  if (!callee || sink.api.startsWith('cryo.') || argumentsOf(node).length !== 1) return undefined;
  draft.replace(callee, 'JSON.parse');
  return {
    summary: 'Parse the data as JSON',
    risk: 'Functions, dates and cycles in stored data are no longer revived.',
  };
};

/** How each engine prints a variable, with escaping and without. */
const ENGINES: Record<string, { escaped: string; raw: string }> = {
  'ejs.render': { escaped: '<%= $ %>', raw: '<%- $ %>' },
  'nunjucks.renderString': { escaped: '{{ $ }}', raw: '{{ $ | safe }}' },
  'handlebars.compile': { escaped: '{{$}}', raw: '{{{$}}}' },
};

function inputIsTemplate(): never {
  return refuse(
    'template-from-input',
    'The value cannot simply be passed as a variable here. Keep the template fixed, and pass the value to it by hand.',
  );
}

/** The call that fills a template in, and the position of its variables. */
function rendering({ node, sink }: FixSite, scope: Syntax): { call: Syntax; position: number } {
  if (!sink.api.endsWith('.compile')) return { call: node, position: 1 };
  const name = node.parent?.type === 'variable_declarator' ? node.parent.field('name') : undefined;
  const uses = name
    ? scope.findAll((each) => each !== name && each.type === 'identifier' && each.text === name.text)
    : [node];
  const [use] = uses;
  return uses.length === 1 && use?.role === 'function' && use.parent
    ? { call: use.parent, position: 0 }
    : inputIsTemplate();
}

/** Puts text in place of an operand of `+`, inside the literals beside it where they allow that. */
function pasteInto(draft: Draft, operand: Syntax, text: string): void {
  const source = draft.file.text;
  const before = /(['"]) ?\+ ?$/.exec(source.slice(Math.max(operand.start - 4, 0), operand.start));
  const after = /^ ?\+ ?(['"])/.exec(source.slice(operand.end, operand.end + 4));
  if (!before || before[1] !== after?.[1]) return draft.replace(operand, literal(draft.file, text));
  draft.replace({ start: operand.start - before[0].length, end: operand.end + (after?.[0].length ?? 0) }, text);
}

/** Passes each value that was pasted into a template's source as one of its variables. */
export const templateVariables: CallFixer = (site) => {
  const { draft, sink } = site;
  const engine = ENGINES[sink.api];
  if (!engine) return undefined;
  const scope = draft.file.root.covering(sink.scope);
  const source = writtenAs(nodeAt(site, sink.argument), scope);
  const { call, position } = rendering(site, scope);
  const variables = argumentsOf(call)[position];
  if ((variables && variables.type !== 'object') || statementOf(source)?.parent !== statementOf(call)?.parent)
    inputIsTemplate();

  const names = new Map<string, string>();
  const tag = hasMarkup(source.text) || /\.(?:send|end|write)\(/.test(scope.text) ? engine.escaped : engine.raw;
  for (const { hole, before } of dangerousIn(site)) {
    const value = hole.via[0] ? nodeAt(site, hole.via[0]) : inputIsTemplate();
    const isInTag = /(?:<%(?!.*%>)|\{[{%](?!.*[}%]\})|\{$|<script(?!.*<\/script))/is.test(before);
    const isChanged = draft.file.text.slice(source.end, call.start).includes(`${value.text} =`);
    if (!hole.raw || hole.via.length > 1 || isInTag || isChanged || !isPlainRead(value) || !contains(source, value))
      inputIsTemplate();
    // A prefix keeps the name apart from the template's own variables, and from the engine's options.
    const last = value.text.replace(/.*\./, '');
    const name = names.get(value.text) ?? `user${last.charAt(0).toUpperCase()}${last.slice(1)}`;
    if (!names.has(value.text) && (scope.text.includes(name) || [...names.values()].includes(name))) inputIsTemplate();
    names.set(value.text, name);
    const printed = tag.replace('$', () => name);
    if (value.parent?.type === 'template_substitution') draft.replace(value.parent, printed);
    else pasteInto(draft, value, printed);
  }
  const entries = [...names].map(([code, name]) => `${name}: ${code}`).join(', ');
  const [lastEntry, lastArgument] = [variables?.children.at(-1), argumentsOf(call).at(-1)];
  if (lastEntry) draft.insertItemAfter(lastEntry, entries);
  else if (variables) draft.replace(variables, `{ ${entries} }`);
  else draft.insert(lastArgument?.end ?? call.end - 1, `${lastArgument ? ', ' : ''}{ ${entries} }`);
  return { summary: 'Pass outside data to the template as variables' };
};
