import {
  ALL_HAZARDS,
  clearedByAlphabet,
  HAZARD,
  HTML,
  HTML_ESCAPED,
  URL_ENCODED,
  UNTRUSTED,
} from '../../../analysis/hazards.ts';
import { printfSyntax } from '../../../analysis/lexers/format.ts';
import { contains, startsWith } from '../../../analysis/library/checks.ts';
import { pushed } from '../../../analysis/library/collections.ts';
import type { ApiModel, LibraryCall, Models } from '../../../analysis/library/model.ts';
import { objectOf, onArgument, receiverOf, stringAt, valueAt } from '../../../analysis/library/operands.ts';
import { matched, patternOf } from '../../../analysis/library/patterns.ts';
import {
  asText,
  concatenated,
  formatted,
  lowerCased,
  replaced,
  respelled,
  split,
  trimmed,
  upperCased,
} from '../../../analysis/library/strings.ts';
import { negation } from '../../../analysis/solver/comparisons.ts';
import { listOf, store } from '../../../analysis/solver/containers.ts';
import { derivedFrom } from '../../../analysis/solver/library-calls.ts';
import { numberFrom } from '../../../analysis/solver/strings.ts';
import {
  constantOf,
  hasRole,
  isScalar,
  stringIn,
  TRUSTED,
  UNKNOWN,
  type Value,
} from '../../../analysis/solver/values.ts';
import { GLOBALS } from '../lowering.ts';
import { blockOf, positional, yieldTo } from '../runtime/blocks.ts';
import { singleton } from '../runtime/objects.ts';

const NUMBER: ApiModel = { scalar: true };
const DECODER: ApiModel = { restores: UNTRUSTED & ~HAZARD.structure };
const WORDS = clearedByAlphabet((character) => /[\w-]/.test(character));

/** In Ruby `^` and `$` match at every line, so only `\A` and `\z` become the anchors that other languages have. */
function portable(source: string): string {
  return source
    .replace(/^\^/, String.raw`(?:\b|\n)`)
    .replace(/(?<!\\)\$$/, String.raw`\n?`)
    .replace(/^\\A/, '^');
}

function newRegexp(call: LibraryCall): Value {
  const source = stringAt(call, 0);
  const flags = constantOf(stringAt(call, 1)?.includes('i') ? 'i' : '');
  return objectOf(call, 'Regexp', { pattern: source === undefined ? undefined : constantOf(portable(source)), flags });
}

/** Matches the receiver against the argument, or the other way round, and keeps the groups for `$1`. */
function match(call: LibraryCall): Value {
  const [receiver, argument = UNKNOWN] = [receiverOf(call), valueAt(call, 0)];
  const isOwn = receiver.kind === 'thing' && receiver.api?.name === 'Regexp';
  const result = matched(patternOf(isOwn ? receiver : argument, false), isOwn ? argument : receiver, 'anywhere');
  const globals = singleton(call.run, GLOBALS);
  if (globals.kind === 'thing') store(call.run, globals, '$~', result);
  return yieldTo(call, result) ?? result;
}

function substituted(reach: 'all' | 'first') {
  return (call: LibraryCall): Value | undefined => {
    const [search] = positional(call);
    const block = blockOf(call);
    if (block) yieldTo(call, match({ ...call, args: positional(call) }));
    return replaced(reach)(search && block ? { ...call, args: [search, { value: block, at: call.at }] } : call);
  };
}

/** `delete` and `tr` take a set of characters that is written as the inside of a character class. */
function translated(call: LibraryCall): Value | undefined {
  const set = stringAt(call, 0);
  if (set === undefined || !receiverOf(call).taint) return undefined;
  const pattern = objectOf(call, 'Regexp', { pattern: constantOf(`[${set.replace(/[\\[\]]/g, String.raw`\$&`)}]`) });
  const values = [pattern, valueAt(call, 1) ?? constantOf('')];
  return replaced('all')({ ...call, args: values.map((value) => ({ value, at: call.at })) });
}

function appendedTo(call: LibraryCall): Value {
  const receiver = receiverOf(call);
  if (isScalar(receiver)) return numberFrom([receiver]);
  const isObject = receiver.kind === 'thing' && (receiver.api !== undefined || receiver.role === 'instance');
  return pushed(call) ?? (isObject ? receiver : concatenated(call));
}

const anyPrefix = (call: LibraryCall) => {
  const [first, ...others] = call.args;
  if (patternOf(first?.value, false)) return match(call);
  return startsWith(
    others.length > 0 ? { ...call, args: [{ value: listOf(call.args.map(({ value }) => value)), at: call.at }] } : call,
  );
};

const somePart = ({ run, at, receiver }: LibraryCall) =>
  receiver?.value.kind === 'constant'
    ? TRUSTED
    : derivedFrom(run, at, [receiver?.value ?? UNKNOWN], { clears: HAZARD.structure });

export const text: Models = {
  'Object.{to_s,to_str,to_sym,intern,to_param,force_encoding,encode,scrub,b,strip_heredoc}': { evaluate: asText },
  'Object.{strip,squish}': { evaluate: trimmed },
  'Object.{chomp,lstrip,rstrip,capitalize,unicode_normalize}': { evaluate: respelled() },
  'Object.downcase': { evaluate: lowerCased },
  'Object.upcase': { evaluate: upperCased },
  'Object.{chop,chars,lines,truncate,delete_prefix,delete_suffix,ljust,rjust,center,squeeze,titleize,humanize,camelize,underscore,dasherize,singularize,pluralize,classify,rpartition}':
    { evaluate: somePart },
  'Object.split': { evaluate: split },
  'Object.{<<,concat}': { evaluate: appendedTo },
  'Object.prepend': {
    evaluate: (call) =>
      pushed(call) ??
      concatenated({ ...call, receiver: undefined, args: [...call.args, ...(call.receiver ? [call.receiver] : [])] }),
  },
  'Object.%': { evaluate: formatted(printfSyntax) },
  'Kernel.{format,sprintf}': {
    evaluate: (call) => (call.args.length > 0 ? onArgument(0, formatted(printfSyntax))(call) : UNKNOWN),
  },
  '{Kernel.String,String.new}': {
    evaluate: (call) => (call.args.length > 0 ? onArgument(0, asText)(call) : constantOf('')),
  },
  'Object.gsub': { evaluate: substituted('all') },
  'Object.sub': { evaluate: substituted('first') },
  'Object.{tr,delete}': { evaluate: translated },
  'Object.{inspect,dump}': { clears: HAZARD.newline },
  'Object.parameterize': { clears: WORDS },

  'Object.{to_i,to_f,to_d,to_r,size,length,bytesize,round,floor,ceil,abs,ord,hex,index,zero?,positive?,negative?,between?,end_with?,respond_to?}':
    NUMBER,
  'Kernel.{Integer,Float,BigDecimal,Rational}': { ...NUMBER, asserts: UNTRUSTED },
  'Object.{to_date,to_time,to_datetime,strftime,iso8601}': NUMBER,
  '{Date,Time,DateTime}.{parse,strptime,iso8601,new,at,now}': NUMBER,
  'IPAddr.new': { ...NUMBER, asserts: UNTRUSTED },

  'Object.{include?,member?,key?,has_key?,value?,cover?}': { evaluate: contains },
  'Object.exclude?': { evaluate: (call) => negation(contains(call)) },
  'Object.{start_with?,starts_with?}': { evaluate: anyPrefix },
  '{Object.{=~,match,match?},Regexp.{=~,match,match?,===}}': { evaluate: match },
  'Object.scan': { evaluate: (call) => listOf([match(call)], false) },
  'Object.{[],slice}': { evaluate: (call) => (patternOf(valueAt(call, 0), false) ? match(call) : undefined) },
  'Regexp.{%literal,new,compile}': {
    sinks: [{ weakness: 'regex-injection', at: [0], when: (call) => stringIn(valueAt(call, 0)) === undefined }],
    evaluate: newRegexp,
  },
  'Regexp.{escape,quote}': { clears: HAZARD.regex | HAZARD.newline },
  'Regexp.union': { returns: 'Regexp' },
  'Regexp.last_match': { evaluate: ({ run, at }) => derivedFrom(run, at, [singleton(run, GLOBALS)], {}) },

  '{CGI.{escapeHTML,escape_html,h},ERB::Util.{html_escape,html_escape_once,h},Rack::Utils.escape_html,Kernel.{h,html_escape,escape_html,escape_once}}':
    { clears: HTML_ESCAPED },
  '{Kernel.{sanitize,strip_tags,simple_format},Sanitize.{fragment,clean,document},Loofah.{scrub_fragment,fragment}}': {
    clears: HTML,
  },
  'Kernel.{j,escape_javascript}': { clears: HTML },
  '{Kernel,ERB::Util}.json_escape': { clears: HTML },
  '{CGI.{escape,escapeURIComponent},ERB::Util.{url_encode,u},Rack::Utils.{escape,build_query},URI.{encode_www_form_component,encode_www_form,encode_uri_component},Kernel.{u,url_encode},Object.to_query}':
    { clears: URL_ENCODED },
  '{CGI.{unescape,unescapeHTML},URI.{decode_www_form_component,decode,unescape},Rack::Utils.unescape,Base64.{decode64,strict_decode64,urlsafe_decode64},Object.{unpack,unpack1,pack},Zlib.{inflate,gunzip},Zlib::Inflate.inflate}':
    DECODER,
  'Base64.{encode64,strict_encode64,urlsafe_encode64}': {
    clears: ALL_HAZARDS & ~(HAZARD.predictable | HAZARD.credential | HAZARD.errorDetail | HAZARD.pathRoot),
  },
  '{Shellwords.{escape,shellescape,join,shelljoin},Object.{shellescape,shelljoin}}': { clears: HAZARD.shellBare },
  '{Shellwords.{split,shellsplit},Object.shellsplit}': {
    evaluate: (call) =>
      split({ ...call, receiver: hasRole(call.receiver?.value, 'imported') ? call.args[0] : call.receiver, args: [] }),
  },
  '{JSON.{parse,parse!},Oj.strict_load,MultiJson.load,ActiveSupport::JSON.decode}': {
    restores: UNTRUSTED,
    passes: [0],
  },
  '{JSON.{generate,dump,pretty_generate},Object.to_json}': {
    clears: HAZARD.newline | HAZARD.structure | HAZARD.htmlActive,
  },
};
