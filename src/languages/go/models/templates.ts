import { HAZARD, HTML, HTML_ESCAPED, URL_ENCODED } from '../../../analysis/hazards.ts';
import type { ApiModel, LibraryCall, Models } from '../../../analysis/library/model.ts';
import { receiverOf, remembered } from '../../../analysis/library/operands.ts';
import { pathSink } from '../../../analysis/library/paths.ts';
import { derivedFrom } from '../../../analysis/solver/library-calls.ts';
import { stringIn, type Value } from '../../../analysis/solver/values.ts';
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

/** text/template writes its data as it is, unless the template itself escapes it. */
function unescaped(call: LibraryCall): Value {
  const { run, at, args } = call;
  const actions = stringIn(remembered(receiverOf(call), 'text'))?.match(/\{\{-?\s*[.$][^}]*\}\}/g);
  const escapes = actions?.every((action) => /\|\s*(?:html|js|urlquery)\b/.test(action)) === true;
  const data = args.slice(-1).map(({ value }) => value);
  const value = derivedFrom(run, at, data, { opaque: true, clears: HAZARD.structure | (escapes ? HTML : 0) });
  return writeTo(call, args[0], { value, at: args.at(-1)?.at ?? at });
}

/** A conversion that tells html/template to leave a value alone. */
function trusted(hazards?: number): ApiModel {
  return { sinks: [{ weakness: 'xss', at: [0], hazards, convention: { conversion: true } }] };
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
