import { HAZARD, HTML, PATH, REDIRECT, SQL, UNTRUSTED } from '../hazards.ts';
import type * as Ir from '../ir.ts';
import { walk } from '../ir-walk.ts';
import { itemsOf } from '../solver/containers.ts';
import type { Run } from '../solver/run.ts';
import { knownInEither, rulesOut, type Taint } from '../solver/taint.ts';
import { hasRole, stringIn, type Value } from '../solver/values.ts';
import type { Operand } from './model.ts';
import { wordsIn, wordsOf } from './settings/surroundings.ts';

// A maintained program has validators and escapers of its own, and most are too involved for the solver to prove. A
// value that has met one stays dangerous, so no fix is confirmed by it, but its findings are of low confidence. A name
// is not enough where the code can be read: a list of forbidden words is no check.

interface Defence {
  name: RegExp;
  /** What the code of a real one speaks of. */
  evidence: RegExp;
  hazards: number;
}

const ASKS = /^(?:is|has|check|validate|verify|ensure|assert|require)\b|\b(?:valid|safe|allowed|trusted)$|\bis\b/;
const APPROVES =
  /\b(?:safe|valid|validate|allow|allowed|trusted|local|internal|relative|absolute path|same|within|inside|check|verify|public|private|external|whitelisted)\b/;

const VALIDATORS: readonly Defence[] = [
  {
    name: /\b(?:url|uri|redirect|next|return|origin|reference|callback)\b/,
    evidence: /\b(?:netloc|host|hostname|hosts|origin|authority)\b/,
    hazards: REDIRECT | HAZARD.htmlLink,
  },
  {
    name: /\b(?:url|uri|host|hostname|address|ip|target|endpoint)\b/,
    evidence:
      /\b(?:is private|is global|is site local address|no priv range|ip network|unicast|allow(?:ed|list) hosts?)\b/,
    hazards: HAZARD.requestHost,
  },
  {
    name: /\b(?:paths?|files?|filenames?|dirs?|directory|folders?|download)\b/,
    evidence:
      /\b(?:realpath|real path|canonical|full path|abspath|resolve|normali[sz]e|eval symlinks|is (?:valid|safe)|dot dot)\b/,
    hazards: PATH,
  },
];

const ESCAPERS: readonly Defence[] = [
  { name: /\besc (?:html|attr|url|js|textarea)\b|\bkses\b/, evidence: /./, hazards: HTML },
  {
    name: /\b(?:escape|encode|specialchars|htmlspecialchars|purify)\b/,
    evidence: /\b(?:html ?special ?chars|htmlentities|escape html|html escape|html encode|purifier)\b/,
    hazards: HAZARD.htmlText,
  },
  {
    name: /\b(?:esc|escape|encode|saniti[sz]e|clean|safe)\b/,
    evidence: /\bcharacter reference\b/,
    hazards: HAZARD.htmlText,
  },
];

/** Functions that give back a harmless column, path or address in the place of a harmful one. */
const CLEANERS: readonly Defence[] = [
  {
    name: /\b(?:escape|saniti[sz]e|safe)\b.*\b(?:order by|sort|column|identifier)\b/,
    evidence: /\b(?:is valid|matches|fullmatch|preg match|preg replace)\b/,
    hazards: SQL,
  },
  {
    name: /\bsaniti[sz]ed?\b|\b(?:secure|safe|clean)\b.*\b(?:path|file|filename)\b/,
    evidence: /\b(?:is absolute|isabs|realpath|canonical|get invalid file name chars)\b/,
    hazards: PATH,
  },
  {
    name: /\b(?:redirect|next|return (?:to|url))\b/,
    evidence: /\b(?:netloc|hostname|is local url|is safe url|allowed hosts?)\b/,
    hazards: REDIRECT,
  },
];

/** Code goes on with a key once it has found a record under it, and the keys of records are seldom paths. */
const FINDS_RECORD = /^(?:get|find|load|fetch)\w*(?:By|_by_)(?:id|uuid|slug)(?:Async)?$|^get_object_or_404$/i;
const CHECKS_FORM = /\b(?:preg match|fullmatch|is numeric|ctype|filter var)\b/;
const LOOKS_UP = /^(?:get|find|fetch|load|select|lookup)(?:[A-Z_]|$)/i;

interface Claims {
  ofArguments: number;
  ofResult: number;
  cleans: number;
}

const MAY_CLAIM =
  /is|has|check|valid|verify|ensure|assert|require|safe|allow|trust|esc|encode|kses|special|purif|saniti|secure|clean|redirect|next|return/i;
const NO_CLAIMS: Claims = { ofArguments: 0, ofResult: 0, cleans: 0 };
const claimsByCode = new WeakMap<Ir.Closure, Claims>();

/** The words of some code. A search for `..` counts, since it finds every spelling of a step up. */
function evidenceIn(body: Ir.Node): string {
  let words = wordsIn(body);
  walk(body, (node) => {
    if (node.op === 'constant' && node.value === '..') words += ', dot dot';
    if (node.op === 'constant' && /^&(?:lt;|#x?(?:%\w+;)?)$/.test(String(node.value))) words += ', character reference';
  });
  return words;
}

function claimsOf(name: string, body: Ir.Node | undefined): Claims {
  if (!MAY_CLAIM.test(name)) return NO_CLAIMS;
  const words = wordsOf(name);
  const hazardsOf = (defences: readonly Defence[]) =>
    defences
      .filter((each) => each.name.test(words) && (!body || each.evidence.test(evidenceIn(body))))
      .reduce((all, { hazards }) => all | hazards, 0);
  return {
    ofArguments: ASKS.test(words) && APPROVES.test(words) ? hazardsOf(VALIDATORS) : 0,
    ofResult: body ? hazardsOf(ESCAPERS) : 0,
    cleans: body ? hazardsOf(CLEANERS) : 0,
  };
}

function doubt({ entry }: Run, taint: Taint | undefined, hazards: number): void {
  entry.doubted = knownInEither(entry.doubted, rulesOut(taint, hazards));
}

/** The rules for a whole form are in its type's tags or annotations, where the solver cannot read them. */
const VALIDATES_FORM = /^[Vv]alidate(?:Struct)?$/;

function noteLookUp(run: Run, name: string, args: readonly Operand[]): void {
  if (FINDS_RECORD.test(name)) for (const { value } of args) doubt(run, value.taint, PATH);
  const form = VALIDATES_FORM.test(name) ? args[0]?.value : undefined;
  if (hasRole(form, 'instance')) for (const { taint } of [form, ...itemsOf(form)]) doubt(run, taint, PATH);
}

/** `check_input('id', $_GET, PATTERN)`: a validator that is given all the input, and the name of a field to look at. */
function noteCheckByName({ entry }: Run, { name, body }: Ir.Closure, args: readonly Operand[]): void {
  const input = args.find(({ value }) => value.taint?.source === 'data')?.value.taint;
  const field = input && args.map(({ value }) => stringIn(value)).find(Boolean);
  if (!field || !body || !ASKS.test(wordsOf(name)) || !CHECKS_FORM.test(wordsIn(body))) return;
  entry.doubted = knownInEither(entry.doubted, new Map([[`${input.key}.${field}`, UNTRUSTED]]));
}

/** For the result of one of the program's functions that was not followed. One that finds things seldom returns its key. */
export function notePassedOver(run: Run, name: string, result: Taint | undefined): void {
  if (LOOKS_UP.test(name)) doubt(run, result, UNTRUSTED);
}

/** For a call of one of the program's functions, once it has given its result. */
export function noteOwnDefence(run: Run, node: Ir.Closure, args: readonly Operand[], result: Value): void {
  let claims = claimsByCode.get(node);
  if (!claims) claimsByCode.set(node, (claims = claimsOf(node.name, node.body)));
  if (claims.ofArguments) for (const { value } of args) doubt(run, value.taint, claims.ofArguments);
  if (claims.cleans) doubt(run, result.taint, claims.cleans);
  noteLookUp(run, node.name, args);
  noteCheckByName(run, node, args);
  // An escaper whose work the solver has seen is judged by that.
  if (claims.ofResult === HTML || (result.taint?.hazards ?? 0) & claims.ofResult) {
    doubt(run, result.taint, claims.ofResult && HTML);
  }
}

/** For a call of code that cannot be read. That an address is well formed says nothing of where it leads. */
export function noteUnknownDefence(run: Run, name: string, args: readonly Operand[]): void {
  noteLookUp(run, name, args);
  const taint = args[0]?.value.taint;
  if (!taint || /valid|absolute_?ur|well/i.test(name)) return;
  const { ofArguments } = claimsOf(name, undefined);
  if (!ofArguments) return;
  doubt(run, taint, ofArguments);
  // What is checked is often an object that was just made from the text.
  if (!taint.raw) for (const parent of taint.parents) doubt(run, parent, ofArguments);
}
