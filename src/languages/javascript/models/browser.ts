import { HAZARD, HTML } from '../../../analysis/hazards.ts';
import type { LibraryCall, Models, SinkModel } from '../../../analysis/library/model.ts';
import { stringAt, valueAt } from '../../../analysis/library/operands.ts';
import { widerWords } from '../../../analysis/library/settings/surroundings.ts';
import { callBack } from '../../../analysis/solver/calls.ts';
import { withType } from '../../../analysis/solver/classes.ts';
import { parameterValue } from '../../../analysis/solver/handlers.ts';
import { NULL, UNKNOWN, type Value } from '../../../analysis/solver/values.ts';
import { redirects } from './responses.ts';

const ELEMENT = 'globalThis.HTMLElement';
const DOCUMENT = 'globalThis.document';
const LOCATION = 'globalThis.Location';
const ROUTE = '@angular/router.ActivatedRoute';
const BYPASSES = 'bypassSecurityTrust{Html,Script}';

export const MARKUP: SinkModel[] = [{ weakness: 'xss', at: [0], showsStored: true }];

/** Any site can post a message to a window, so its data counts unless the listener looks at the sender. */
function listen(call: LibraryCall, listener: Value | undefined): Value {
  const node = listener?.kind === 'thing' ? listener.code?.node : undefined;
  if (!listener || node?.op !== 'closure') return NULL;
  const words = widerWords({ ...call, run: { ...call.run, frame: { ...call.run.frame, node } } });
  const event = /\b(?:origin|source)\b/.test(words)
    ? undefined
    : parameterValue(call.run, { type: 'globalThis.PostedMessage' }, node);
  callBack(call.run, listener, [event ?? UNKNOWN], call.at);
  return NULL;
}

const isMarkupAttribute = (call: LibraryCall) => /^(?:srcdoc|on[a-z]+)$/.test(stringAt(call, 0) ?? '');

export const browser: Models = {
  'globalThis.{window,self,top}': { type: 'globalThis' },
  [`{globalThis,${DOCUMENT}}.location`]: { type: LOCATION },
  [`{${LOCATION}.{href,search,hash},${DOCUMENT}.{URL,documentURI,referrer}}`]: { source: 'page' },
  [`{{globalThis,${DOCUMENT}}.location=,${LOCATION}.{href=,assign,replace},globalThis.open}`]: { sinks: [redirects()] },
  'globalThis.PostedMessage.data': { source: 'page' },
  'globalThis.onmessage=': { evaluate: (call) => listen(call, valueAt(call, 0)) },
  'globalThis.addEventListener': {
    evaluate: (call) => (stringAt(call, 0) === 'message' ? listen(call, valueAt(call, 1)) : undefined),
  },

  [`{${DOCUMENT},${ELEMENT}}.{getElementById,querySelector,createElement,createTextNode,closest}`]: {
    returns: ELEMENT,
  },
  [`${DOCUMENT}.body`]: { type: ELEMENT },
  [`{${ELEMENT},*}.{innerHTML,outerHTML,srcdoc}=`]: { sinks: MARKUP },
  [`{${DOCUMENT}.{write,writeln},*.createContextualFragment}`]: { sinks: MARKUP },
  [`{${ELEMENT},*}.insertAdjacentHTML`]: { sinks: [{ weakness: 'xss', at: [1], showsStored: true }] },
  [`${ELEMENT}.setAttribute`]: { sinks: [{ weakness: 'xss', at: [1], when: isMarkupAttribute }] },
  [`{${ELEMENT},*}.{textContent,innerText}=`]: { sinks: [{ weakness: 'xss', safe: true }] },

  jquery: { returns: 'jquery.JQuery' },
  'globalThis.{$,jQuery}': { like: 'jquery' },
  'jquery.JQuery.*': { returns: 'jquery.JQuery' },
  'jquery.JQuery.{val,attr,data,prop}': { passes: [] },
  'jquery.JQuery.text': { returns: 'jquery.JQuery', sinks: [{ weakness: 'xss', safe: true }] },
  'jquery.JQuery.{html,append,prepend,before,after,replaceWith,wrap}': { returns: 'jquery.JQuery', sinks: MARKUP },
  'jquery.globalEval': { sinks: [{ weakness: 'code-injection', at: [0] }] },

  [`{@angular/platform-browser.DomSanitizer,*}.${BYPASSES}`]: { sinks: MARKUP },
  '@angular/platform-browser.DomSanitizer.bypassSecurityTrust{Url,ResourceUrl}': {
    sinks: [
      { weakness: 'xss', at: [0], hazards: HAZARD.htmlActive, when: ({ args }) => args[0]?.value.kind !== 'text' },
    ],
  },
  '@angular/platform-browser.DomSanitizer.sanitize': { clears: HTML },
  '@angular/core.inject': { evaluate: (call) => withType(call.run, valueAt(call, 0) ?? UNKNOWN, UNKNOWN) },
  [`${ROUTE}.snapshot`]: { type: ROUTE },
  [`${ROUTE}.{params,queryParams,paramMap,queryParamMap,fragment}`]: { source: 'page' },
  'vue-router.useRoute': { returns: 'vue-router.Route' },
  'vue-router.Route.{query,params,hash}': { source: 'page' },
};
