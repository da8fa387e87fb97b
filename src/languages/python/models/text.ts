import {
  clearedByAlphabet,
  HAZARD,
  HTML,
  HTML_ESCAPED,
  PATH,
  REDIRECT,
  SHELL,
  UNTRUSTED,
  URL_ENCODED,
  URL_HOST,
} from '../../../analysis/hazards.ts';
import { braceSyntax, type FormatSyntax, printfSyntax } from '../../../analysis/lexers/format.ts';
import { indexOf, startsWith } from '../../../analysis/library/checks.ts';
import type { LibraryCall, Models } from '../../../analysis/library/model.ts';
import { objectOf, onArgument, receiverOf, remembered, valueAt } from '../../../analysis/library/operands.ts';
import { type Anchoring, matched, patternOf } from '../../../analysis/library/patterns.ts';
import * as string from '../../../analysis/library/strings.ts';
import { listOf } from '../../../analysis/solver/containers.ts';
import { derivedFrom } from '../../../analysis/solver/library-calls.ts';
import { keyOf } from '../../../analysis/solver/members.ts';
import { hasRole, primitiveIn, UNKNOWN } from '../../../analysis/solver/values.ts';
import { splitFromRight } from './pieces.ts';

const ALPHANUMERIC = clearedByAlphabet((character) => /\w/.test(character));
const ANCHORING: Record<string, Anchoring> = { match: 'start', fullmatch: 'whole', search: 'anywhere' };

const matchCompiled = (call: LibraryCall) =>
  matched(patternOf(receiverOf(call)), valueAt(call, 0, 'string'), ANCHORING[call.method] ?? 'anywhere');

/** `pattern.sub(replacement, text)`, as `text.replace(pattern, replacement)`. */
function substitute(call: LibraryCall) {
  const [replacement, text] = call.args;
  if (!call.receiver || !replacement) return undefined;
  return string.replaced('all', 'regex')({ ...call, receiver: text, args: [call.receiver, replacement] });
}

function escapeHtml(call: LibraryCall) {
  const clears = primitiveIn(valueAt(call, 1, 'quote')) === false ? HAZARD.htmlText : HTML_ESCAPED;
  return derivedFrom(
    call.run,
    call.at,
    call.args.slice(0, 1).map(({ value }) => value),
    { clears },
  );
}

/** A check of an address first drops the control characters that a browser would, and holds for the address as sent. */
function translated(call: LibraryCall) {
  const text = receiverOf(call);
  return text.taint && derivedFrom(call.run, call.at, [text], { opaque: true, vouches: REDIRECT });
}

/** `$name` and `${name}`. */
const dollarSyntax: FormatSyntax = (format) =>
  Array.from(format.matchAll(/\$(?:\$|\{(\w+)\}|([A-Za-z_]\w*))/g), ({ 0: text, 1: braced, 2: bare, index }) => {
    const [span, argument] = [{ start: index, end: index + text.length }, braced ?? bare];
    return argument === undefined ? { ...span, literal: '$' } : { ...span, argument, plain: true };
  });

function fillTemplate(call: LibraryCall) {
  const value = remembered(receiverOf(call), 'text') ?? UNKNOWN;
  return string.formatted(dollarSyntax)({ ...call, receiver: { value, at: call.at } });
}

/** Going over a dictionary gives its keys. */
function joinItems(call: LibraryCall) {
  const items = valueAt(call, 0);
  const list = hasRole(items, 'map') ? listOf([keyOf(call.run, items, call.at)], false) : items;
  return string.joined(call, list, receiverOf(call));
}

/** Mistune escapes the tags in its input unless it is told not to. */
function escapesTags(call: LibraryCall, position: number): boolean {
  const option = valueAt(call, position, 'escape');
  return option === undefined || primitiveIn(option) === true;
}

export const text: Models = {
  '*.{strip,lstrip,rstrip}': { evaluate: string.trimmed },
  '*.{lower,casefold}': { evaluate: string.lowerCased },
  '*.upper': { evaluate: string.upperCased },
  '*.{encode,decode}': {
    evaluate: (call) => (call.args.some(({ value }) => value.taint) ? undefined : string.asText(call)),
  },
  '*.{title,capitalize,swapcase,zfill,ljust,rjust,center,expandtabs,removeprefix,removesuffix}': {
    evaluate: string.respelled(),
  },
  '*.{split,splitlines,partition}': { evaluate: string.split },
  '*.{rsplit,rpartition}': { evaluate: splitFromRight },
  '*.translate': { evaluate: translated },
  '*.join': { evaluate: joinItems },
  '*.replace': { evaluate: string.replaced('all') },
  '*.{format,format_map}': { evaluate: string.formatted(braceSyntax) },
  '*.%': { evaluate: string.formatted(printfSyntax) },
  '*.startswith': { evaluate: startsWith },
  '*.{find,index}': { evaluate: indexOf },
  '*.{endswith,rfind,count}': { passes: [] },
  '*.{isdigit,isnumeric,isdecimal}': { checks: UNTRUSTED },
  '*.{isalnum,isalpha,isidentifier}': { checks: ALPHANUMERIC },
  '*.{netloc,hostname}': { vouches: URL_HOST },
  'string.Template': { evaluate: (call) => objectOf(call, 'string.Template', { text: valueAt(call, 0, 'template') }) },
  'string.Template.{substitute,safe_substitute}': { evaluate: fillTemplate },
  '{textwrap.dedent,inspect.cleandoc}': { evaluate: onArgument(0, string.respelled()) },
  '{io.StringIO,io.BytesIO}': { evaluate: string.builderOf('io.StringIO') },
  'io.StringIO.write': { evaluate: string.appended },
  'io.StringIO.{getvalue,read}': { evaluate: string.asText },

  're.compile': { evaluate: (call) => objectOf(call, 're.Pattern', { pattern: valueAt(call, 0, 'pattern') }) },
  're.Pattern.{match,fullmatch,search}': { evaluate: matchCompiled },
  're.{match,fullmatch,search}': { evaluate: onArgument(0, matchCompiled) },
  're.Pattern.sub': { evaluate: substitute },
  're.sub': { evaluate: onArgument(0, substitute) },
  're.{compile,match,fullmatch,search,sub,subn,split,findall,finditer}': {
    sinks: [{ weakness: 'regex-injection', at: [0, 'pattern'] }],
  },
  're.subn': { passes: [1, 2] },
  're.{split,findall,finditer}': { passes: [1, 'string'] },
  regex: { like: 're' },
  're.escape': { clears: HAZARD.regex },

  '{html,cgi}.escape': { evaluate: escapeHtml },
  '{markupsafe,flask,jinja2}.escape': { clears: HTML_ESCAPED },
  'markupsafe.Markup.escape': { clears: HTML_ESCAPED },
  'xml.sax.saxutils.escape': { clears: HAZARD.htmlText },
  'xml.sax.saxutils.quoteattr': { clears: HTML },
  '{bleach,nh3}.clean': { clears: HTML },
  'mistune.create_markdown': {
    evaluate: (call) => (escapesTags(call, 0) ? objectOf(call, 'mistune.EscapingMarkdown') : undefined),
  },
  'mistune.EscapingMarkdown': { passes: [0], clears: HAZARD.htmlText },
  'mistune.markdown': {
    evaluate: (call) =>
      derivedFrom(call.run, call.at, [valueAt(call, 0, 'text') ?? UNKNOWN], {
        opaque: true,
        clears: escapesTags(call, 1) ? HAZARD.htmlText : 0,
      }),
  },
  'html.unescape': { restores: HTML },
  '{shlex,pipes}.quote': { clears: HAZARD.shellBare },
  'shlex.join': { clears: SHELL },
  'shlex.split': { evaluate: onArgument(0, string.split) },
  'urllib.parse.quote': { clears: URL_ENCODED & ~PATH & ~HAZARD.redirectSlashes },
  '{urllib.parse.{quote_plus,urlencode},*.urlencode}': { clears: URL_ENCODED },
  'urllib.parse.{unquote,unquote_plus,parse_qs,parse_qsl}': { restores: UNTRUSTED & ~HAZARD.structure },
  'urllib.parse.{urlparse,urlsplit,urljoin}': { preserves: true },
  'base64.{b64encode,urlsafe_b64encode,b32encode}': { clears: UNTRUSTED & ~HAZARD.trust },
  'base64.{b64decode,urlsafe_b64decode,b32decode}': { restores: UNTRUSTED & ~HAZARD.structure },
  '{binascii.hexlify,binascii.b2a_hex,*.hex,*.hexdigest}': { clears: UNTRUSTED },
  'builtins.{repr,ascii}': { evaluate: (call) => string.quoted(call, valueAt(call, 0) ?? UNKNOWN) },
  'json.dumps': { evaluate: string.asJson },
};
