import { HAZARD, UNTRUSTED, URL_ENCODED, URL_HOST } from '../../../analysis/hazards.ts';
import type { LibraryCall, Models } from '../../../analysis/library/model.ts';
import { receiverOf, stringAt, valueAt } from '../../../analysis/library/operands.ts';
import { joinedPath } from '../../../analysis/library/paths.ts';
import { condition } from '../../../analysis/solver/comparisons.ts';
import { CONTENT, cellIn, stored } from '../../../analysis/solver/containers.ts';
import { derivedFrom } from '../../../analysis/solver/library-calls.ts';
import { partOf } from '../../../analysis/solver/members.ts';
import { concatenate, stringified } from '../../../analysis/solver/strings.ts';
import { NOTHING_KNOWN, rulesOut } from '../../../analysis/solver/taint.ts';
import { constantOf, thingOf, UNKNOWN, unknownWith, type Value } from '../../../analysis/solver/values.ts';
import { strictParser } from './results.ts';
import { fieldOf, struct } from './structs.ts';

export const URL = 'net/url.URL';
export const VALUES = 'net/url.Values';
const ESCAPED = URL_ENCODED | HAZARD.sqlQuoted | HAZARD.xpath;

function parsed(call: LibraryCall): Value {
  const text = stringified(call.run, valueAt(call, 0) ?? UNKNOWN);
  const url = thingOf('unknown', { api: call.run.apis.find(URL), taint: text.taint });
  cellIn(url, CONTENT).value = text;
  return url;
}

/** The text that it was parsed from, unless the program has given it a host. */
function urlText(call: LibraryCall): Value {
  const { run, at } = call;
  const url = receiverOf(call);
  const host = fieldOf(call, url, 'Host');
  const rest = ['Path', 'RawQuery'].flatMap((name) => fieldOf(call, url, name) ?? []);
  if (host) return concatenate(run, at, [constantOf('//'), host, constantOf('/'), ...rest]);
  const text = url.kind === 'thing' ? stored(url, CONTENT) : undefined;
  return text ?? derivedFrom(run, at, [url], { clears: HAZARD.newline, vouches: ~0 });
}

/** `values.Get(name)`. Two reads of one name are the same data. */
export function namedValue(call: LibraryCall): Value {
  const values = receiverOf(call);
  const name = stringAt(call, 0);
  const own = name === undefined ? undefined : fieldOf(call, values, name);
  return own ?? unknownWith(values.taint && partOf(call.run, values.taint, name, call.at));
}

function hostName(call: LibraryCall): Value {
  const { taint } = receiverOf(call);
  return unknownWith(taint && partOf(call.run, taint, 'Host', call.at, URL_HOST));
}

export const urls: Models = {
  'net/url.{Parse,ParseRequestURI}': { evaluate: parsed },
  [URL]: struct(URL),
  [`${URL}.String`]: { evaluate: urlText },
  [`${URL}.Host`]: { vouches: URL_HOST },
  [`${URL}.Scheme`]: { vouches: HAZARD.htmlLink },
  [`${URL}.Hostname`]: { evaluate: hostName },
  [`${URL}.{Path,RawPath,RawQuery,Fragment}`]: { clears: HAZARD.requestHost | HAZARD.redirectHost },
  [`${URL}.{RequestURI,EscapedPath}`]: { clears: HAZARD.requestHost | HAZARD.redirectHost | HAZARD.newline },
  [`${URL}.IsAbs`]: {
    evaluate: (call) => condition(NOTHING_KNOWN, rulesOut(receiverOf(call).taint, HAZARD.redirectHost)),
  },
  [`${URL}.Query`]: { returns: VALUES, restores: URL_HOST | HAZARD.newline },
  [`${URL}.{ResolveReference,Parse}`]: { returns: URL, passes: 'all' },
  [`${URL}.JoinPath`]: { returns: 'receiver' },
  'net/url.JoinPath': { evaluate: joinedPath({}) },
  'net/url.ParseQuery': { returns: VALUES, restores: URL_HOST | HAZARD.newline },
  [`${VALUES}.Get`]: { evaluate: namedValue },
  [`${VALUES}.{Set,Add}`]: { absorbs: true },
  [`${VALUES}.Encode`]: { clears: ESCAPED },
  'net/url.QueryEscape': { clears: ESCAPED },
  'net/url.PathEscape': { clears: ESCAPED },
  'net/url.{QueryUnescape,PathUnescape}': { restores: UNTRUSTED & ~HAZARD.structure },

  'net.ParseIP': { checks: UNTRUSTED & ~HAZARD.requestHost },
  'net/netip.ParseAddr': strictParser(),
  'net.JoinHostPort': {
    evaluate: (call) => concatenate(call.run, call.at, [valueAt(call, 0) ?? UNKNOWN, constantOf(':'), UNKNOWN]),
  },
  'net.SplitHostPort': { preserves: true },
};
