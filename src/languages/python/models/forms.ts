import type * as Ir from '../../../analysis/ir.ts';
import { walk } from '../../../analysis/ir-walk.ts';
import type { ApiModel, LibraryCall, Models } from '../../../analysis/library/model.ts';
import { optionOf, receiverOf, stringAt } from '../../../analysis/library/operands.ts';
import { lastName } from '../../../analysis/library/settings/surroundings.ts';
import { entriesOf, mapOf, store } from '../../../analysis/solver/containers.ts';
import { readSource } from '../../../analysis/solver/members.ts';
import { SCALAR, thingOf, unknownWith, type Value } from '../../../analysis/solver/values.ts';

// Forms, serializers and argument parsers. What they validate is outside data still, unless its type leaves no room.

const NARROW_FIELD =
  /^(?:Int|Integer|Float|Decimal|Number|Bool|Boolean|NullBoolean|Date|DateTime|Time|Duration|UUID|Slug|Enum|Regex|\w*IPAddress|\w*Choice|\w*Related)(?:Field)?$/;
const MAX_INHERITANCE = 8;

/** Whether a declaration such as `IntegerField()` admits no free text. */
export function isNarrowField(declaration: Ir.Node | undefined): boolean {
  if (declaration?.op !== 'call') return false;
  let isNarrow = NARROW_FIELD.test(lastName(declaration.callee));
  walk(declaration, (node) => {
    isNarrow ||= /^(?:OneOf|Regexp|RegexValidator)$/.test(lastName(node));
  });
  return isNarrow;
}

function narrowFields(form: Value, depth = MAX_INHERITANCE): string[] {
  if (form.kind !== 'thing' || depth === 0) return [];
  const members = form.code?.node.op === 'class' ? form.code.node.members : [];
  return [
    ...members.flatMap(({ name, value }) => (isNarrowField(value) ? name : [])),
    ...(form.parents ?? []).flatMap((parent) => narrowFields(parent, depth - 1)),
  ];
}

/** A map with these members. Any other is text from the request. */
function submitted(call: LibraryCall, narrow: readonly string[]): Value {
  const { run, at } = call;
  const taint = readSource(run, 'text', at, `submitted.${call.method}`);
  return thingOf('unknown', { taint, fields: mapOf(narrow.map((name) => [name, SCALAR])).fields });
}

const validated = (call: LibraryCall) => submitted(call, narrowFields(receiverOf(call)));
const VALIDATED: ApiModel = { getter: true, evaluate: validated };

function addArgument(call: LibraryCall): Value {
  const parser = receiverOf(call);
  const type = optionOf(call, 'type');
  const isNarrow = (type?.kind === 'thing' && type.api?.model?.scalar) ?? optionOf(call, 'choices');
  const name = stringAt(call, 'dest', 0);
  if (parser.kind === 'thing' && name && isNarrow) store(call.run, parser, name, SCALAR);
  return parser;
}

function parseArguments(call: LibraryCall): Value {
  const parser = receiverOf(call);
  return submitted(call, parser.kind === 'thing' ? entriesOf(parser).map(([name]) => name) : []);
}

const TEXT_FIELDS = '{StringField,TextField,TextAreaField,HiddenField,SearchField,EmailField,URLField,TelField}';

export const forms: Models = {
  'django.forms.Form.cleaned_data': VALIDATED,
  '{django.forms.ModelForm,django.contrib.auth.forms.UserCreationForm}': { like: 'django.forms.Form' },
  'rest_framework.serializers.Serializer.validated_data': VALIDATED,
  'rest_framework.serializers.{ModelSerializer,HyperlinkedModelSerializer}': {
    like: 'rest_framework.serializers.Serializer',
  },
  'marshmallow.Schema.load': {
    evaluate: (call) => (call.args[0]?.value.taint ? validated(call) : undefined),
  },

  [`{wtforms,wtforms.fields}.${TEXT_FIELDS}.data`]: {
    getter: true,
    evaluate: ({ run, at }) => unknownWith(readSource(run, 'text', at)),
  },
  '{wtforms,wtforms.fields}.PasswordField.data': {
    getter: true,
    evaluate: ({ run, at }) => unknownWith(readSource(run, 'text', at, 'wtforms.password')),
  },

  '{flask_restful,flask_restx,flask_restplus}.reqparse.RequestParser.add_argument': { evaluate: addArgument },
  '{flask_restful,flask_restx,flask_restplus}.reqparse.RequestParser.parse_args': { evaluate: parseArguments },
};
