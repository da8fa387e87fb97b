import type { BindingRule, LibraryCall, Models, SinkModel } from '../../../analysis/library/model.ts';
import { receiverOf, valueAt } from '../../../analysis/library/operands.ts';
import { isExpression, wordsIn } from '../../../analysis/library/settings/surroundings.ts';
import type { Value } from '../../../analysis/solver/values.ts';
import { apiNameOf, constructs, propertyOf } from './objects.ts';

const weakness = 'unsafe-deserialization';
const RUNTIME = 'System.Runtime.Serialization';
const NEWTONSOFT = 'Newtonsoft.Json';
const SCRIPT = 'System.Web.Script.Serialization';
const ANY_TYPE: SinkModel = { weakness, at: [0] };

/** With type names on, the data says which classes are made, unless a binder limits them. */
function obeysTypeNames(settings: Value | undefined): boolean {
  const handling = apiNameOf(propertyOf(settings, 'TypeNameHandling')) ?? 'None';
  return handling !== 'None' && !propertyOf(settings, 'SerializationBinder');
}

function unsafeIf(holds: (call: LibraryCall) => boolean) {
  return { passes: [0], sinks: [{ ...ANY_TYPE, safe: (call: LibraryCall) => !holds(call) }] };
}

/** Settings that the whole application reads JSON with, the bodies of its requests included. */
export const SHARED_SETTINGS: BindingRule = {
  name: /^(?:TypeNameHandling|DefaultSettings)$/,
  sinks: [
    {
      weakness,
      setting: true,
      when: ({ at, method }) =>
        isExpression(at) && (method === 'DefaultSettings' || wordsIn(at).includes('serializer settings,')),
      safe: ({ at }) => !isExpression(at) || !namesTypes(wordsIn(at)),
    },
  ],
};

function namesTypes(words: string): boolean {
  const names = words.split(', ');
  const isOn = names.some((name) => /^(?:all|auto|objects|arrays)$/.test(name));
  return names.includes('type name handling') && isOn && !names.includes('serialization binder');
}

export const serialisation: Models = {
  [`{${RUNTIME}.{Formatters.{Binary.Binary,Soap.Soap}Formatter,IFormatter,NetDataContractSerializer},System.Web.UI.{Los,ObjectState}Formatter}.{Deserialize,UnsafeDeserialize,ReadObject}`]:
    {
      sinks: [ANY_TYPE],
    },
  '{System.Windows.Markup.XamlReader.{Parse,Load},fastJSON.JSON.ToObject,MessagePack.MessagePackSerializer.Typeless.Deserialize}':
    {
      sinks: [ANY_TYPE],
    },
  // Whoever names the type chooses what a typed serialiser will make.
  'System.Type.GetType': { passes: [0] },
  [`{System.Xml.Serialization.XmlSerializer,${RUNTIME}.{DataContractSerializer,Json.DataContractJsonSerializer}}`]: {
    passes: [],
    sinks: [ANY_TYPE],
  },

  [`${NEWTONSOFT}.TypeNameHandling.{None,All,Auto,Objects,Arrays}`]: {},
  [`${NEWTONSOFT}.JsonSerializerSettings.TypeNameHandling`]: {},
  [`${NEWTONSOFT}.JsonConvert.DeserializeObject`]: unsafeIf((call) => obeysTypeNames(valueAt(call, -1))),
  [`${NEWTONSOFT}.JsonSerializer.Deserialize`]: unsafeIf((call) => obeysTypeNames(receiverOf(call))),
  [`${SCRIPT}.SimpleTypeResolver`]: { passes: [] },
  [`${SCRIPT}.JavaScriptSerializer`]: { evaluate: constructs(`${SCRIPT}.JavaScriptSerializer`, 'Resolver') },
  [`${SCRIPT}.JavaScriptSerializer.Deserialize{,Object}`]: unsafeIf(
    (call) => apiNameOf(propertyOf(receiverOf(call), 'Resolver')) === 'SimpleTypeResolver',
  ),
  'System.Text.Json.JsonSerializer.Deserialize{,Async}': unsafeIf(() => false),
  [`{System.Text.Json.{JsonDocument,Nodes.JsonNode},${NEWTONSOFT}.Linq.{JObject,JArray,JToken}}.Parse{,Async}`]: {
    passes: [0],
  },
};
