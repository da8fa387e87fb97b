import { HAZARD, HTML, UNTRUSTED } from '../../../analysis/hazards.ts';
import type { ApiModel, LibraryCall, Models } from '../../../analysis/library/model.ts';
import { objectOf, receiverOf, remembered, valueAt } from '../../../analysis/library/operands.ts';
import { derivedFrom } from '../../../analysis/solver/library-calls.ts';
import type { Value } from '../../../analysis/solver/values.ts';
import { decoder } from './binding.ts';
import { writeTo } from './streams.ts';

const JSON = 'encoding/json';
/** The encoder writes `<`, `>` and `&` as escapes. */
const ENCODED = (HTML & ~HAZARD.htmlSingleQuoted) | HAZARD.newline | HAZARD.structure;
const DECODES: ApiModel = { restores: UNTRUSTED & ~HAZARD.structure, passes: [0] };

function encoded(call: LibraryCall): Value {
  const inputs = call.args.slice(0, 1).map(({ value }) => value);
  return derivedFrom(call.run, call.at, inputs, { clears: ENCODED, opaque: true });
}

function encode(call: LibraryCall): Value {
  const writer = remembered(receiverOf(call), 'writer');
  return writeTo(call, writer && { value: writer, at: call.at }, { value: encoded(call), at: call.at });
}

export const encodings: Models = {
  [`${JSON}.Unmarshal`]: decoder(0, 1),
  [`${JSON}.NewDecoder`]: { returns: `${JSON}.Decoder`, passes: [0] },
  [`${JSON}.Decoder.Decode`]: decoder('receiver', 0),
  [`${JSON}.{Marshal,MarshalIndent}`]: { evaluate: encoded },
  [`${JSON}.NewEncoder`]: { evaluate: (call) => objectOf(call, `${JSON}.Encoder`, { writer: valueAt(call, 0) }) },
  [`${JSON}.Encoder.Encode`]: { evaluate: encode },
  '{encoding/xml,encoding/gob,gopkg.in/yaml,go.yaml.in/yaml,sigs.k8s.io/yaml,google.golang.org/protobuf/proto}': {
    like: JSON,
  },
  'github.com/{goccy/go-json,json-iterator/go,bytedance/sonic,ghodss/yaml,goccy/go-yaml,vmihailenco/msgpack}': {
    like: JSON,
  },
  'github.com/{mitchellh,go-viper}/mapstructure.Decode': decoder(0, 1),
  'fmt.Sscanf': decoder(0, 2),
  'fmt.Sscan': decoder(0, 1),
  'github.com/jinzhu/copier.Copy': decoder(1, 0),
  'github.com/gorilla/schema.NewDecoder': { returns: 'github.com/gorilla/schema.Decoder' },
  'github.com/gorilla/schema.Decoder.Decode': decoder(1, 0),
  'github.com/go-playground/form.NewDecoder': { returns: 'github.com/gorilla/schema.Decoder' },
  'github.com/tidwall/gjson.{Get,GetBytes,Parse,ParseBytes}': DECODES,

  'encoding/base64.{Std,RawStd}Encoding': { type: 'encoding/base64.Encoding' },
  'encoding/base64.{URL,RawURL}Encoding': { type: 'encoding/base32.Encoding' },
  'encoding/base32.{Std,Hex}Encoding': { type: 'encoding/base32.Encoding' },
  'encoding/base64.Encoding.EncodeToString': { clears: UNTRUSTED & ~HAZARD.pathRoot },
  'encoding/{base32.Encoding,hex}.EncodeToString': { clears: UNTRUSTED },
  'encoding/{base64.Encoding,base32.Encoding,hex}.DecodeString': DECODES,
};
