import type { ApiModel, LibraryCall, Models, Operand } from '../../../analysis/library/model.ts';
import { objectOf, receiverOf, valueAt } from '../../../analysis/library/operands.ts';
import { appended, builderOf } from '../../../analysis/library/strings.ts';
import { callMethod } from '../../../analysis/solver/calls.ts';
import { CONTENT, REST, store, storeAlso, stored } from '../../../analysis/solver/containers.ts';
import { derivedFrom } from '../../../analysis/solver/library-calls.ts';
import { stringified } from '../../../analysis/solver/strings.ts';
import { constantOf, hasRole, SCALAR, UNKNOWN, type Value } from '../../../analysis/solver/values.ts';
import { sameAs } from './results.ts';
import { sprint, sprintf, sprintln } from './text.ts';

// A reader stands for the text that it gives.

const BUFFER = 'bytes.Buffer';

/** Has a writer take some text, as its own `Write` would. */
export function writeTo({ run, at }: LibraryCall, writer: Operand | undefined, text: Operand): Value {
  if (writer) callMethod(run, writer, 'Write', { args: [text], at });
  return SCALAR;
}

function printing(render: (call: LibraryCall) => Value): ApiModel {
  return {
    evaluate: (call) =>
      writeTo(call, call.args[0], { value: render({ ...call, args: call.args.slice(1) }), at: call.at }),
  };
}

function contentOf({ run, at }: LibraryCall, reader: Value): Value {
  const content = reader.kind === 'thing' ? stored(reader, CONTENT) : undefined;
  return content ?? (reader.kind === 'thing' ? derivedFrom(run, at, [reader], {}) : reader);
}

function copied(call: LibraryCall): Value {
  const [writer, reader] = call.args;
  return reader ? writeTo(call, writer, { value: contentOf(call, reader.value), at: reader.at }) : SCALAR;
}

export function readInto(call: LibraryCall, reader: Value | undefined, buffer: Value | undefined): Value {
  if (reader?.taint && hasRole(buffer, 'list')) storeAlso(call.run, buffer, REST, contentOf(call, reader));
  return SCALAR;
}

export const streams: Models = {
  'fmt.Fprintf': printing(sprintf),
  'fmt.Fprint': printing(sprint),
  'fmt.Fprintln': printing(sprintln),
  'io.{WriteString,Copy,CopyN,CopyBuffer}': { evaluate: copied },
  '{io,io/ioutil}.ReadAll': { evaluate: (call) => contentOf(call, valueAt(call, 0) ?? UNKNOWN) },
  'io.ReadFull': { evaluate: (call) => readInto(call, valueAt(call, 0), valueAt(call, 1)) },
  '*.Read': { evaluate: (call) => readInto(call, receiverOf(call), valueAt(call, 0)) },
  '{io,io/ioutil}.{NopCloser,LimitReader,TeeReader}': sameAs(),
  '{strings,bytes,compress/gzip,encoding/csv}.NewReader': sameAs(),
  'bufio.{NewReader,NewScanner,NewWriter}': sameAs(),

  'strings.Builder': { like: BUFFER },
  'bytes.{Buffer,NewBuffer,NewBufferString}': { evaluate: builderOf(BUFFER) },
  [`${BUFFER}.{Write,WriteString,WriteByte,WriteRune,ReadFrom}`]: {
    evaluate: (call) => void appended(call),
    scalar: true,
  },
  [`${BUFFER}.{String,Bytes}`]: { evaluate: (call) => stringified(call.run, receiverOf(call)) },
  [`${BUFFER}.WriteTo`]: { evaluate: (call) => copied({ ...call, args: [...call.args, call.receiver ?? []].flat() }) },
  [`${BUFFER}.Reset`]: {
    evaluate(call) {
      const buffer = receiverOf(call);
      if (buffer.kind === 'thing') store(call.run, buffer, CONTENT, constantOf(''));
      return UNKNOWN;
    },
  },
  [`${BUFFER}.Len`]: { scalar: true },
  'hash.Hash.{Write,Sum}': { passes: [] },
  'hash/{fnv,crc32}.New{,32,32a,64,64a,IEEE}': { evaluate: (call) => objectOf(call, 'hash.Hash') },
};
