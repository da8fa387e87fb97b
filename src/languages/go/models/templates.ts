import { HAZARD, HTML, HTML_ESCAPED, URL_ENCODED } from '../../../analysis/hazards.ts';
import { HOLE } from '../../../analysis/lexers/flat.ts';
import { type HtmlContext, hasMarkup, isActive, lexHtml } from '../../../analysis/lexers/html.ts';
import type { ApiModel, LibraryCall, Models } from '../../../analysis/library/model.ts';
import { receiverOf, remembered } from '../../../analysis/library/operands.ts';
import { pathSink } from '../../../analysis/library/paths.ts';
import { itemsOf } from '../../../analysis/solver/containers.ts';
import { derivedFrom } from '../../../analysis/solver/library-calls.ts';
import { isScalar, stringIn, UNKNOWN, type Value } from '../../../analysis/solver/values.ts';
import { sameAs } from './results.ts';
import { writeTo } from './streams.ts';

function engine(library: string): Models {
  const returns = `${library}.Template`;
  return {
    [`${library}.New`]: { returns },
    [`${library}.Must`]: sameAs(),
    [`${returns}.{New,Funcs,Delims,Option,Lookup,Clone}`]: { returns: 'receiver' },
    [`${returns}.Parse`]: {
      returns: 'receiver',
      remembers: 'text',
      sinks: [{ weakness: 'template-injection', at: [0] }],
    },
    [`{${library},${returns}}.{ParseFiles,ParseGlob}`]: { returns, sinks: [pathSink(0)] },
    [`{${library},${returns}}.ParseFS`]: { returns },
    [`${library}.{HTMLEscapeString,HTMLEscaper}`]: { clears: HTML_ESCAPED },
    [`${library}.{JSEscapeString,JSEscaper}`]: { clears: HTML & ~HAZARD.htmlLink },
    [`${library}.URLQueryEscaper`]: { clears: URL_ENCODED },
  };
}

function isPlainText(value: Value, depth = 3): boolean {
  if (isScalar(value)) return true;
  if (value.kind === 'constant') return !/[<>&]/.test(String(value.value));
  if (depth === 0) return false;
  if (value.kind !== 'thing')
    return (value.kind === 'text' ? value.parts : value.options).every((each) => isPlainText(each, depth - 1));
  if (value.role === 'unknown') return value.taint?.raw === true && (value.taint.hazards & HAZARD.htmlText) !== 0;
  return itemsOf(value).every((each) => isPlainText(each, depth - 1));
}

/** Whether html/template would give the same page: the template is known, and prints nothing but plain members as text. */
function printsOnlyText(call: LibraryCall): boolean {
  const source = stringIn(remembered(receiverOf(call), 'text'));
  if (source === undefined || !hasMarkup(source) || /<!--|<\?|<script|<style/i.test(source)) return false;
  const page = source
    .replace(/\{\{-?\s*(?:(?:if|range|with) [.\w]+|else|end)\s*-?\}\}/g, '')
    .replace(/\{\{-?\s*\.[\w.]*\s*-?\}\}/g, HOLE);
  const isText = (context: HtmlContext) =>
    context.kind === 'text' ||
    (context.kind === 'attribute' &&
      !isActive(context) &&
      /^(?:value|title|alt|placeholder|class|id|name)$/.test(context.name));
  return !page.includes('{{') && lexHtml(page).every(isText) && isPlainText(call.args.at(-1)?.value ?? UNKNOWN);
}

/** text/template writes its data as it is, unless the template itself escapes it. */
function unescaped(call: LibraryCall): Value {
  const { run, at, args } = call;
  const actions = stringIn(remembered(receiverOf(call), 'text'))?.match(/\{\{-?\s*[.$][^}]*\}\}/g);
  const escapes = actions?.every((action) => /\|\s*(?:html|js|urlquery)\b/.test(action)) === true;
  const data = args.slice(-1).map(({ value }) => value);
  const opaque = !printsOnlyText(call);
  const value = derivedFrom(run, at, data, { opaque, clears: HAZARD.structure | (escapes ? HTML : 0) });
  return writeTo(call, args[0], { value, at: args.at(-1)?.at ?? at });
}

/** A conversion that tells html/template to leave a value alone. */
function trusted(hazards?: number): ApiModel {
  return { sinks: [{ weakness: 'xss', at: [0], hazards, convention: { conversion: true }, showsStored: true }] };
}

const COMPILES: ApiModel = { sinks: [{ weakness: 'template-injection', at: [0] }] };

export const templates: Models = {
  ...engine('html/template'),
  ...engine('text/template'),
  'text/template.Template.{Execute,ExecuteTemplate}': { evaluate: unescaped },
  'html/template.Template.{Execute,ExecuteTemplate}': { sinks: [{ weakness: 'xss', safe: true }] },
  'html/template.HTML': trusted(),
  'html/template.{HTMLAttr,JS,JSStr,CSS}': trusted(HAZARD.htmlActive),
  'html/template.{URL,Srcset}': trusted(HAZARD.htmlLink),
  'github.com/a-h/templ.Raw': trusted(),
  'github.com/flosch/pongo2.{FromString,FromBytes,RenderTemplateString}': COMPILES,
  'github.com/{aymerick/raymond,cbroglie/mustache,hoisie/mustache}.{Render,Parse,MustParse,ParseString}': COMPILES,
};
