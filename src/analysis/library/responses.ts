import { contains } from '../../model/span.ts';
import type { Node } from '../ir.ts';
import { walk } from '../ir-walk.ts';
import { flatten } from '../lexers/flat.ts';
import { exactItems, NOTE, store } from '../solver/containers.ts';
import { alternatives, join, possibilities } from '../solver/join.ts';
import { operandAt } from '../solver/library-calls.ts';
import { unfold } from '../solver/readings.ts';
import { constantOf, hasRole, stringIn, type Value } from '../solver/values.ts';
import type { LibraryCall, Operand } from './model.ts';
import { optionOf, receiverOf, remembered, stringAt } from './operands.ts';

/** The name under which a response remembers its media type. */
export const CONTENT_TYPE = 'content-type';

/** Whether a browser would render a reply of this media type as markup. With none given, `byDefault` decides. */
function isMarkupType(type: Value | undefined, byDefault: boolean): boolean {
  if (!type) return byDefault;
  return (possibilities(type) ?? []).some((option) => /html|svg/i.test(stringIn(option) ?? ''));
}

/** The media type that a later statement of the sink's block gives the reply, as in `response.mimetype = …`. */
function typeSetLater({ run, at }: LibraryCall): Value | undefined {
  let found: Value | undefined;
  const isTypeName = (key: string | Node | undefined) =>
    /^(?:type|mimetype|media_type|content[-_]?type)$/i.test(typeof key === 'object' ? literalIn(key) : (key ?? ''));
  let returnEnd = Number.POSITIVE_INFINITY;
  walk(run.frame.node, (node, ancestors) => {
    if (node.start >= returnEnd || node.end < at.end || !contains(ancestors.at(-1) ?? node, at)) return;
    // What follows a branch that returns belongs to another reply.
    if (node.op === 'jump' && node.kind === 'return') returnEnd = node.end;
    if (node.start < at.end) return;
    const [name, value] = node.op === 'call' ? node.args.map((argument) => argument.value) : [];
    if (value && isTypeName(name)) found = constantOf(literalIn(value));
    if (node.op === 'assign' && node.target.op === 'field' && isTypeName(node.target.key))
      found = constantOf(literalIn(node.value));
  });
  return found;
}

function literalIn(node: Node): string {
  return node.op === 'constant' ? String(node.value) : '';
}

/** Whether a body starts with a tag, which makes some frameworks, and browsers that are told nothing, take it for HTML. */
function startsWithTag(call: LibraryCall, body: Value): boolean {
  return unfold(call.run, body).readings.some((reading) => /^\s*[<\0]/.test(flatten(reading).text));
}

/**
 * The first argument, if it goes out as HTML. `untyped` says what a reply with no media type is: always HTML, never, or
 * HTML when it starts with a tag.
 */
export function htmlBody(
  untyped: 'html' | 'text' | 'sniffed',
  typeOf = (call: LibraryCall) => remembered(call.receiver?.value, CONTENT_TYPE),
) {
  return (call: LibraryCall): Operand | undefined => {
    const body = textBody(call);
    if (!body) return undefined;
    const type = (body.value.taint && typeSetLater(call)) ?? typeOf(call);
    return isMarkupType(type, untyped === 'sniffed' ? startsWithTag(call, body.value) : untyped === 'html')
      ? body
      : undefined;
  };
}

/** The value of a header in any argument that is a map of headers. */
export function headerIn(call: Pick<LibraryCall, 'run' | 'args'>, name: string): Value | undefined {
  const capitalised = name.replace(/\b[a-z]/g, (letter) => letter.toUpperCase());
  const sentence = capitalised.charAt(0) + name.slice(1);
  return optionOf(call, capitalised) ?? optionOf(call, name) ?? optionOf(call, sentence);
}

/** The value that a call gives a header, as `set(name, value)` or in a map of headers. */
export function headerSet(name: string) {
  return (call: LibraryCall): Operand | undefined => {
    if (stringAt(call, 0)?.toLowerCase() === name) return call.args[1];
    const value = headerIn(call, name);
    return value && { value, at: call.args.at(-1)?.at ?? call.at };
  };
}

/** Has the receiver remember the media type that a call sets among its headers. */
export function noteContentType(call: LibraryCall): undefined {
  const type = headerSet(CONTENT_TYPE)(call)?.value;
  const response = receiverOf(call);
  if (type && response.kind === 'thing') store(call.run, response, NOTE + CONTENT_TYPE, type);
  return undefined;
}

/** The first argument, as far as it can be text. Frameworks send lists, maps and objects as JSON. */
function textBody(call: LibraryCall): Operand | undefined {
  const operand = operandAt(call, [0, 'content', 'response', 'body', 'text']);
  if (!operand) return undefined;
  const { value } = operand;
  const isText = (option: Value) =>
    option.kind !== 'thing' || (option.role === 'unknown' && !option.fields && !option.api?.like);
  const texts = alternatives(value, call.run.state.known).filter((option) => isText(option) && !isWholeInput(option));
  return texts.length > 0 ? { value: join(texts), at: operand.at } : undefined;
}

/** A request's whole query or body is an object, so it too goes out as JSON. */
function isWholeInput({ taint }: Value): boolean {
  return taint?.source === 'data' || taint?.source === 'form';
}

/** The items of a list or tuple as operands, or the operand alone. */
export function unpacked(operand: Operand): Operand[] {
  const items = hasRole(operand.value, 'list') ? exactItems(operand.value) : undefined;
  return items ? items.map((value) => ({ value, at: operand.at })) : [operand];
}
