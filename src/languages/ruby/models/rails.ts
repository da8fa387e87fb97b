import { HAZARD, HTML, REDIRECT } from '../../../analysis/hazards.ts';
import type {
  ApiModel,
  BindingRule,
  LibraryCall,
  Models,
  Operand,
  SinkModel,
} from '../../../analysis/library/model.ts';
import { constantOption, receiverOf, stringAt, valueAt } from '../../../analysis/library/operands.ts';
import { pathSink } from '../../../analysis/library/paths.ts';
import { htmlBody } from '../../../analysis/library/responses.ts';
import { namedSwitch, responseLeaks } from '../../../analysis/library/settings/index.ts';
import { checkBinding } from '../../../analysis/solver/bindings.ts';
import { cellIn, entriesOf } from '../../../analysis/solver/containers.ts';
import { without } from '../../../analysis/solver/join.ts';
import { operandAt } from '../../../analysis/solver/library-calls.ts';
import { readIndex, readMember, readSource } from '../../../analysis/solver/members.ts';
import { hasRole, primitiveIn, thingOf, UNKNOWN, type Value } from '../../../analysis/solver/values.ts';
import { positional } from '../runtime/blocks.ts';
import { perRun } from '../runtime/project.ts';
import { PERMITS_PRIVILEGE, RAILS_PARAMETERS } from './active-record.ts';
import { picked } from './collections.ts';
import { RESPONSE, responseNote } from './rack.ts';
import { CONTROLLER, FILTERING } from './rails-actions.ts';

const RAILS = { framework: 'rails' };

function replied(call: LibraryCall): Value {
  if (responseNote(call, FILTERING)) call.run.state.alive = false;
  return UNKNOWN;
}

/** Strong parameters: a hash of the named keys. A key that is named alone holds a plain value. */
function permitted(call: LibraryCall): Value {
  const { run, at } = call;
  const hash = picked(
    call,
    positional(call).map(({ value }) => value),
  );
  if (hash.kind !== 'thing') return hash;
  for (const cell of hash.fields?.values() ?? []) cell.value &&= without(cell.value, HAZARD.structure);
  for (const [name, value] of entriesOf(hash)) checkBinding(run, name, { value, at }, at);
  for (const { name } of call.args) if (name) cellIn(hash, name).value = readMember(run, receiverOf(call), name, at);
  return hash;
}

/** `expect(:id)`, or `expect(user: [:name])`. */
function expected(call: LibraryCall): Value | undefined {
  const { run, at, args } = call;
  const [first] = args;
  if (!first) return undefined;
  if (first.name === undefined) return without(readIndex(run, receiverOf(call), first.value, at), HAZARD.structure);
  const receiver = { value: readMember(run, receiverOf(call), first.name, at), at };
  return permitted({ ...call, receiver, args: [{ value: first.value, at }] });
}

const onInput = (behaviour: (call: LibraryCall) => Value | undefined) => (call: LibraryCall) =>
  receiverOf(call).taint ? behaviour(call) : undefined;

/** A record or a hash names a route of the application itself. */
function address(call: LibraryCall): Operand | undefined {
  return positional(call)
    .slice(0, 1)
    .find(({ value }) => !hasRole(value, 'map') && !hasRole(value, 'instance') && !hasRole(value, 'list'));
}

/** With the defaults of Rails 7 or later, a redirect to another host raises unless it is allowed. */
const defaults = perRun(() => ({ version: 0, allowsOtherHosts: false }));

function staysOnHost(call: LibraryCall): boolean {
  const { version, allowsOtherHosts } = defaults(call.run);
  const allowed = valueAt(call, 'allow_other_host');
  return allowed ? constantOption(call, 'allow_other_host') === false : version >= 7 && !allowsOtherHosts;
}

/** `text:` is HTML unless told otherwise. The others are HTML only when told so. */
function page(call: LibraryCall): Operand | undefined {
  const body = operandAt(call, ['text', 'body', 'plain']);
  return (
    body &&
    htmlBody(body.name === 'text' ? 'html' : 'text', () => valueAt(call, 'content_type'))({
      ...call,
      args: [{ value: body.value, at: body.at }],
    })
  );
}

/** A template's name that the request chooses whole. After a fixed folder it can only be another view. */
function view(call: LibraryCall): Operand | undefined {
  const operand = operandAt(call, [0, 'template', 'partial', 'action', 'layout']);
  return operand?.value.kind === 'text' || hasRole(operand?.value, 'instance') || hasRole(operand?.value, 'map')
    ? undefined
    : operand;
}

const RENDERS: readonly SinkModel[] = [
  { weakness: 'xss', at: page, convention: RAILS },
  { weakness: 'template-injection', at: ['inline'] },
  { weakness: 'file-inclusion', at: view, convention: RAILS },
  { ...pathSink('file'), convention: RAILS },
  ...responseLeaks(['json', 'plain', 'text', 'html', 'body', 'xml']),
];

const marksSafe = (slot: 0 | 'receiver'): ApiModel => ({
  sinks: [{ weakness: 'xss', at: [slot], convention: RAILS, showsStored: true }],
  clears: HTML,
  passes: [slot],
});

const skipsToken = (call: LibraryCall) =>
  call.method === 'skip_forgery_protection' || stringAt(call, 0) === 'verify_authenticity_token';
/** Callers of an API or a web hook have no page to get a token from, and prove who they are in other ways. */
const servesMachines = ({ run }: LibraryCall) =>
  /(?:^|[/_])(?:api|web_?hooks?|hooks?|callbacks?|omniauth|saml)[/_]/.test(run.scope.path);

export const rails: Models = {
  'ActionController::API': { like: CONTROLLER },
  [`${CONTROLLER}.params`]: {
    evaluate: ({ run, at }) => thingOf('unknown', { taint: readSource(run, 'data', at, RAILS_PARAMETERS) }),
  },
  'Object.require': {
    evaluate: onInput((call) => readIndex(call.run, receiverOf(call), valueAt(call, 0) ?? UNKNOWN, call.at)),
  },
  'Object.permit': { sinks: [PERMITS_PRIVILEGE], evaluate: permitted },
  'Object.expect': { evaluate: onInput(expected) },
  'Object.{permit!,to_unsafe_h,to_unsafe_hash}': { preserves: true },
  [`${CONTROLLER}.request`]: { returns: 'Rack::Request' },
  [`${CONTROLLER}.response`]: { returns: RESPONSE },
  [`${CONTROLLER}.headers`]: { returns: 'Rack::Headers' },
  [`${CONTROLLER}.cookies`]: { returns: 'Rack::CookieJar' },
  [`${CONTROLLER}.session`]: { returns: 'Rack::Session' },
  [`${CONTROLLER}.{authenticate_with_http_token,authenticate_or_request_with_http_token,authenticate_with_http_basic,authenticate_or_request_with_http_basic}`]:
    {
      callback: [{ source: 'text' }, { source: 'text' }],
    },

  [`${CONTROLLER}.render`]: { sinks: RENDERS, evaluate: replied },
  [`${CONTROLLER}.render_to_string`]: { sinks: RENDERS },
  [`${CONTROLLER}.{head,redirect_back,redirect_back_or_to}`]: { evaluate: replied },
  [`${CONTROLLER}.redirect_to`]: {
    sinks: [
      {
        weakness: 'open-redirect',
        at: address,
        safe: staysOnHost,
        convention: RAILS,
      },
    ],
    evaluate: replied,
  },
  [`${CONTROLLER}.url_from`]: { clears: REDIRECT | HAZARD.htmlLink },
  [`${CONTROLLER}.send_file`]: { sinks: [{ ...pathSink(0), convention: RAILS }] },
  [`${CONTROLLER}.send_data`]: { passes: [] },
  [`${CONTROLLER}.{helpers,view_context}`]: { returns: 'ActionView::Helpers' },
  'ActionView::Helpers': { like: 'Kernel' },
  'Object.html_safe': marksSafe('receiver'),
  'Kernel.raw': marksSafe(0),
  'Kernel.{{text,hidden,password,email,number,search,url,date}_field,text_area,textarea,check_box,radio_button,label,submit,button}_tag':
    { clears: HTML, passes: [] },
  'Kernel.{content_tag,tag,link_to,image_tag,safe_join,t,translate,number_to_currency,truncate}': {
    clears: HTML,
    passes: [],
  },

  [`${CONTROLLER}.{skip_before_action,skip_before_filter,skip_forgery_protection}`]: {
    sinks: [
      {
        weakness: 'csrf-disabled',
        when: (call) => skipsToken(call) && !servesMachines(call) && !valueAt(call, 'if', 'unless'),
      },
    ],
  },
  [`${CONTROLLER}.protect_from_forgery`]: { sinks: [{ weakness: 'csrf-disabled', safe: true }] },
  '*.load_defaults': {
    evaluate(call) {
      defaults(call.run).version = Number(primitiveIn(valueAt(call, 0)));
      return UNKNOWN;
    },
  },
  '*.raise_on_open_redirects=': {
    evaluate(call) {
      defaults(call.run).allowsOtherHosts = primitiveIn(valueAt(call, 0)) !== true;
      return UNKNOWN;
    },
  },
  'Rails::Application.config': { returns: 'Rails::Configuration' },
  'Rails.{application,configuration}': { returns: 'Rails::Configuration' },
  'Rails::Configuration.config': { returns: 'receiver' },
  '{*,Rails::Configuration}.session_store': {
    sinks: [
      { weakness: 'insecure-cookie', safe: (call) => constantOption(call, 'secure') !== false },
      { weakness: 'script-readable-cookie', safe: (call) => constantOption(call, 'httponly') !== false },
    ],
  },
};

/** A switch that matters in every environment but a developer's and the tests'. */
function inProduction(rule: BindingRule): BindingRule {
  const when = ({ run }: LibraryCall) => !/environments\/(?:development|test)\.rb$/.test(run.scope.path);
  return { ...rule, sinks: rule.sinks.map((sink) => ({ ...sink, when })) };
}

export const RAILS_SWITCHES: readonly BindingRule[] = [
  inProduction(namedSwitch(/^consider_all_requests_local$/, 'debug-mode', [true])),
  inProduction(namedSwitch(/^(?:allow_forgery_protection|default_protect_from_forgery)$/, 'csrf-disabled', [false])),
  namedSwitch(/^cookies_serializer$/, 'unsafe-deserialization', ['marshal']),
  namedSwitch(/^escape_html_entities_in_json$/, 'escaping-disabled', [false]),
];
