import type { LibraryCall, Models, SinkModel } from '../../../analysis/library/model.ts';
import { objectOf, optionOf, receiverOf, remembered } from '../../../analysis/library/operands.ts';
import { optionOff } from '../../../analysis/library/settings/index.ts';
import { derivedFrom } from '../../../analysis/solver/library-calls.ts';
import { constantOf, primitiveIn, stringIn, UNKNOWN, type Value } from '../../../analysis/solver/values.ts';

const COMPILES: SinkModel = { weakness: 'template-injection', at: [0, 'source', 'text', 'template_string'] };
const OFF = constantOf(false);

/** Jinja by itself escapes nothing unless it is told to. */
function configured(type: string) {
  return (call: LibraryCall) =>
    objectOf(call, type, { autoescape: optionOf(call, 'autoescape') ?? OFF, source: call.args[0]?.value });
}

function fromEnvironment(call: LibraryCall): Value {
  const source = call.method === 'from_string' ? call.args[0]?.value : undefined;
  return objectOf(call, 'jinja2.Template', { autoescape: remembered(receiverOf(call), 'autoescape'), source });
}

function render(call: LibraryCall): Value {
  const template = receiverOf(call);
  const source = stringIn(remembered(template, 'source')) ?? '';
  const escapes = primitiveIn(remembered(template, 'autoescape')) !== false || /\| ?e(?:scape)?\b/.test(source);
  const values = call.args.map(({ value }) => value);
  return escapes ? UNKNOWN : derivedFrom(call.run, call.at, values, { opaque: true });
}

export const templates: Models = {
  'jinja2.Template': { sinks: [COMPILES], evaluate: configured('jinja2.Template') },
  'jinja2.Template.{render,render_async}': { evaluate: render },
  'jinja2.Environment': {
    sinks: [optionOff('escaping-disabled', 'autoescape')],
    evaluate: configured('jinja2.Environment'),
  },
  'jinja2.Environment.from_string': { sinks: [COMPILES], evaluate: fromEnvironment },
  'jinja2.Environment.get_template': { evaluate: fromEnvironment },
  'jinja2.Environment.autoescape=': { sinks: [optionOff('escaping-disabled', [0])] },
  'jinja2.sandbox.{SandboxedEnvironment,ImmutableSandboxedEnvironment}.from_string': {
    sinks: [{ ...COMPILES, safe: true }],
  },
  'aiohttp_jinja2.setup': { sinks: [optionOff('escaping-disabled', 'autoescape')] },
  'flask.Flask.jinja_env': { type: 'jinja2.Environment' },
  'flask.{render_template_string,stream_template_string}': { sinks: [COMPILES] },
  '{mako,tornado,django}.template.Template': { sinks: [COMPILES] },
  '{django.template.Engine,django.template.engines.[]}.from_string': { sinks: [COMPILES] },
};
