import type * as Ir from '../../ir.ts';
import { flatten } from '../../lexers/flat.ts';
import { itemsOf } from '../../solver/containers.ts';
import { operandAt } from '../../solver/library-calls.ts';
import { unfold } from '../../solver/readings.ts';
import type { Frame } from '../../solver/run.ts';
import { stringified } from '../../solver/strings.ts';
import type { Taint } from '../../solver/taint.ts';
import { hasRole, isScalar, type Value } from '../../solver/values.ts';
import type { LibraryCall, Operand, SinkModel } from '../model.ts';
import { isExpression, lastName, statementsOf, wordsOf } from './surroundings.ts';

// A password is known by its name: a request field, member or variable called `password`, `newPwd` and so on. It stays
// one through string building and changes of encoding, and stops being one in any other call, such as a hash.

const PASSWORD = /(?:\bpass ?(?:word|wd|phrase)|password|\bpwd|\bpw|\b(?:db|user|admin|smtp|new|old) pass|^pass) ?\d?$/;
const NOT_THE_PASSWORD =
  /\b(?:hash|hashed|encrypted|encoded|crypted|masked|redacted|has|is|use|no|show|hide|ask|prompt|needs?|requires?|reset|forgot|change|set|check|invalid|wrong|with|without|allow|enable|min|max)\b/;
const KEEPS_TEXT =
  /^(?:encode|(?:get|to|as)_?(?:bytes|string|s|chararray)|str|string|bytes?|from|valueOf|strip|trim|concat|format|sprintf|%|\[\]byte|replace(?:All)?|sql_?(?:string|text)|one_?line|\w*(?:escape|quote)\w*)$/i;
const READS_FIELD = /^(?:get|fetch|input|param|get_?(?:parameter|argument|string)|(?:post)?form(?:value)?)$/i;
/** A password after `WHERE` is only compared, and one that the database hashes is not plain. */
const WRITES_PLAINLY = /^\s*(?:insert|replace|update)\b(?![^]*\bwhere\b[^]*pass)(?![^]*(?:crypt|sha\d?|md5)\w*\()/i;
const MAX_HOPS = 3;
const MAX_STEPS = 200;

export function namesPassword(name: string): boolean {
  if (!/pass|pw/i.test(name) || name === 'PWD' || name.startsWith('/')) return false;
  const words = wordsOf(name);
  return PASSWORD.test(words) && !NOT_THE_PASSWORD.test(words);
}

function callSpellsPassword({ callee, args }: Ir.Call, spells: (node: Ir.Node) => boolean): boolean {
  const name = lastName(callee);
  const first = args[0]?.value;
  if (READS_FIELD.test(name)) return first?.op === 'constant' && namesPassword(String(first.value));
  if (!KEEPS_TEXT.test(name)) return args.length === 0 && /^(?:get|pass)/.test(name) && namesPassword(name);
  // `encoder.encode(password)` hashes it, where `password.encode()` does not.
  const inputs = name === 'encode' ? [] : args.map(({ value }) => value);
  return inputs.some(spells) || (callee.op === 'field' && spells(callee.object));
}

/** The value last assigned to a variable before it is read. */
export function assignedTo(frame: Frame, read: Ir.Name): Ir.Node | undefined {
  const found = statementsOf(frame).findLast(
    (each) => each.op === 'assign' && each.end <= read.start && lastName(each.target) === read.name,
  );
  return found?.op === 'assign' ? found.value : undefined;
}

/** Whether an expression is written as a password, or as text that holds one. */
export function spellsPassword(frame: Frame, node: Ir.Node, hops = MAX_HOPS): boolean {
  const spells = (inner: Ir.Node) => spellsPassword(frame, inner, hops);
  if (node.op === 'template') return node.parts.some(spells);
  if (node.op === 'typed') return spells(node.value);
  if (node.op === 'collection') return node.entries.some(({ value }) => spells(value));
  if (node.op === 'call') return callSpellsPassword(node, spells);
  if (node.op !== 'name') return namesPassword(lastName(node));
  const isNamed = namesPassword(node.name);
  const value = hops > 0 ? assignedTo(frame, node) : undefined;
  if (isNamed) return value?.op !== 'call' || !/hash|crypt|digest|encode|mask|md5|sha/i.test(lastName(value.callee));
  return value !== undefined && spellsPassword(frame, value, hops - 1);
}

/** Whether outside data comes, unchanged, from a request field that is named as a password. */
function comesFromPasswordField(taint: Taint | undefined): boolean {
  const steps = new Set(taint ? [taint] : []);
  for (const step of steps) {
    if (!step.raw || step.hazards === 0 || steps.size > MAX_STEPS) continue;
    if (namesPassword(/[.(]([^.()]+)\)?$/.exec(step.key)?.[1] ?? '')) return true;
    for (const parent of step.parents) steps.add(parent);
  }
  return false;
}

/** Whether a value is a password from a request, or a list or map with one in it. */
function isSubmittedPassword({ value }: Operand): boolean {
  const items = hasRole(value, 'list') || hasRole(value, 'map') ? itemsOf(value) : [];
  return [value, ...items].some(({ taint }) => comesFromPasswordField(taint));
}

/** Whether a value holds a password, going by its origin or by how it is written. */
export function holdsPassword({ run }: LibraryCall, operand: Operand, hops = MAX_HOPS): boolean {
  const { value, at } = operand;
  if (value.kind === 'constant' || isScalar(value)) return false;
  if (isSubmittedPassword(operand)) return true;
  const isHashed = value.taint?.hazards === 0;
  return !isHashed && isExpression(at) && spellsPassword(run.frame, at, hops);
}

export function operandFor(call: LibraryCall, at: SinkModel['at']): Operand | undefined {
  return typeof at === 'function' ? at(call) : at && operandAt(call, at);
}

/** For a logging call: any of its arguments holds a password. */
export const LOGGED_PASSWORD: SinkModel = {
  weakness: 'credential-exposure',
  setting: true,
  safe: (call) => !call.args.some((operand) => holdsPassword(call, operand, 0)),
};

/** A long string keeps only some of its parts' origins, so each part is asked. */
function withParts(operand: Operand, hops = MAX_HOPS): Operand[] {
  const parts = hops > 0 && operand.value.kind === 'text' ? operand.value.parts : [];
  return [operand, ...parts.flatMap((value) => withParts({ ...operand, value }, hops - 1))];
}

/**
 * For a call that writes to a database or file. `stored` gives what is written, by default every argument. Only a
 * password from a request is certain to be plain.
 */
export function storedPassword(stored = (call: LibraryCall): readonly Operand[] => call.args): SinkModel {
  return {
    weakness: 'plaintext-password',
    setting: true,
    when: (call) => call.run.entry.exposed,
    safe: (call) => !stored(call).some((operand) => withParts(operand).some(isSubmittedPassword)),
  };
}

/**
 * For a call that runs a query or binds its values. The password may be bound or written into the text: were only one
 * of these seen, the fix of an injection would seem to add the flaw.
 */
export function passwordInQuery(queryOf: (call: LibraryCall) => Value | undefined): SinkModel {
  function writes({ run }: LibraryCall, query: Value | undefined): boolean {
    const readings = query ? unfold(run, stringified(run, query)).readings : [];
    return readings.some((reading) => WRITES_PLAINLY.test(flatten(reading).text));
  }
  return { ...storedPassword(), when: (call) => call.run.entry.exposed && writes(call, queryOf(call)) };
}
