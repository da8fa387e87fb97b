import { scriptQuote } from '../../../../analysis/lexers/html.ts';
import type { Syntax } from '../../../../analysis/syntax.ts';
import type { CallFixer, FixSite } from '../../../../edits/emitter.ts';
import { refuse } from '../../../../edits/refused.ts';
import type { Splice } from '../../../../model/sink-fact.ts';
import { contains, sameSpan } from '../../../../model/span.ts';
import { styled } from '../style.ts';
import { cured, type Dangerous, dangerousIn, isPlainRead, nodeAt, wrapperOf, writtenAs } from './values.ts';

function builtElsewhere(): never {
  return refuse(
    'nosql-filter-from-input',
    'The request gives the filter itself, or it is built where this call cannot see it. Build it here from plain values.',
  );
}

/** A value in the script of `$where`. */
function inScript(site: FixSite, { hole, before }: Dangerous): void {
  const isScript = (splice: Splice) =>
    site.sink.readings
      .flat()
      .some(
        (piece) =>
          piece.kind === 'literal' &&
          /['"=<>(]/.test(piece.text) &&
          piece.via.some((each) => each.path === splice.path && sameSpan(each, splice)),
      );
  const node = wrapperOf(
    nodeAt(
      site,
      hole.via.find((splice) => !isScript(splice)),
    ),
  );
  const isQuoted = /['"]/.test(scriptQuote(before));
  if (!hole.raw || (!isQuoted && !/[=<>]\s*$/.test(before))) builtElsewhere();
  if (isQuoted) return site.draft.replace(node, cured(site, node, { kind: 'script-string' }));
  if (!/(?:[<>]=?\s*$)/.test(before) && !/id$|number|count|age$|year|price|amount/i.test(node.text)) builtElsewhere();
  site.draft.replace(node, `Number(${node.text})`);
}

function asEquality(site: FixSite, value: Syntax): string {
  const { sink, finding, draft } = site;
  if (sink.convention?.operators === 'all') return `{ $eq: ${value.text} }`;
  // An embedded store may lack `$eq`. Only in the handler itself is it certain that no caller passes a date or a pattern.
  const isOwnInput = finding.flow.every(({ path }) => path === sink.path) && isPlainRead(value);
  if (!isOwnInput) builtElsewhere();
  return styled(draft.file, `typeof ${value.text} === 'object' ? String(${value.text}) : ${value.text}`);
}

function inFilter(site: FixSite, { hole }: Dangerous): void {
  const { draft, sink } = site;
  const value = wrapperOf(hole.via[0] ? nodeAt(site, hole.via[0]) : builtElsewhere());
  const isShorthand = value.type === 'shorthand_property_identifier';
  const key = isShorthand ? value : value.role === 'value' ? value.parent?.field('key') : undefined;
  const filter = writtenAs(nodeAt(site, sink.argument), draft.file.root.covering(sink.scope));
  if (!key || /^\W*\$/.test(key.text) || !contains(filter, value)) builtElsewhere();
  // Mongoose reads a list as "any of these".
  if (/[^su]s$|list$|filter|query|range/i.test(value.text.replace(/.*\./s, ''))) {
    refuse('nosql-value-may-be-list', 'The value may be meant as a list or a condition. Check its type by hand.');
  }
  draft.replace(value, (isShorthand ? `${key.text}: ` : '') + asEquality(site, value));
}

/** Has MongoDB compare with each value, and not obey it. */
export const plainFilter: CallFixer = (site) => {
  if (!site.sink.convention?.operators) return undefined;
  for (const found of dangerousIn(site)) (found.before.replaceAll('_', '') === '' ? inFilter : inScript)(site, found);
  return { summary: 'Make the filter treat outside data as plain values' };
};
