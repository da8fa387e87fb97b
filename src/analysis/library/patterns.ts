import { clearedByAlphabet, HAZARD } from '../hazards.ts';
import { condition } from '../solver/comparisons.ts';
import { deriveTaint, NOTHING_KNOWN, rulesOut } from '../solver/taint.ts';
import { factsOf, stringIn, thingOf, type Value } from '../solver/values.ts';
import { remembered } from './operands.ts';

export interface Pattern {
  source: string;
  flags: string;
}

/** How much of the subject a match must cover. */
export type Anchoring = 'whole' | 'start' | 'anywhere';

const MAX_LENGTH = 500;
const TOKEN =
  /\(\?(?:P?<\w+>|<?[=!]|[a-z]*[:)])|\[\^?\]?(?:\[:\w+:\]|\\[^]|[^\]\\])*\]|\\(?:[pP]\{\w+\}|x\w\w|u\w{4}|[^])|\{\d*,?\d*\}|[^]/g;
const POSIX_CLASSES: Record<string, string> = {
  alnum: 'a-zA-Z0-9',
  alpha: 'a-zA-Z',
  digit: '0-9',
  space: String.raw`\s`,
};

/** A compiled pattern remembers its `pattern` and `flags`. A plain string counts only where the API takes one. */
export function patternOf(value: Value | undefined, acceptsString = true): Pattern | undefined {
  const source = stringIn(remembered(value, 'pattern')) ?? (acceptsString ? stringIn(value) : undefined);
  if (source === undefined || source.length > MAX_LENGTH) return undefined;
  return { source, flags: stringIn(remembered(value, 'flags')) ?? '' };
}

function tokensOf({ source }: Pattern): string[] {
  return source.match(TOKEN) ?? [];
}

const isAtom = (token: string) => !/^(?:[()|*+?^$]|\{[\d,]*\}|\(\?[^]*|\\[AzZbB])$/.test(token);

/** The characters that one atom matches. An atom that cannot be read matches all of them. */
function matcherOf(atom: string): (character: string) => boolean {
  const portable = atom
    .replace(/\[:(\w+):\]/g, (_, name: string) => POSIX_CLASSES[name] ?? String.raw`\s\S`)
    .replace(/\\p\{(?:L\w*|N\w*|Alpha|Alnum|Digit)\}/g, String.raw`\w`);
  try {
    const regex = new RegExp(`^${portable}$`, 'is');
    return (character) => regex.test(character);
  } catch {
    return () => true;
  }
}

/** The characters that a pattern matches wherever they stand, if it is one class or a choice between characters. */
export function characterClassOf(pattern: Pattern): ((character: string) => boolean) | undefined {
  const branches = tokensOf(pattern)
    .filter((token) => !/^(?:[()+]|\(\?:)$/.test(token))
    .reduce<string[][]>(
      (all, token) => (token === '|' ? [...all, []] : all.with(-1, [...(all.at(-1) ?? []), token])),
      [[]],
    );
  const singles = branches.flatMap((tokens) => {
    // `\r?\n` matches every newline.
    const required = tokens.filter((token, index) => token !== '?' && tokens[index + 1] !== '?');
    return required.length === 1 && required[0] && isAtom(required[0]) ? [matcherOf(required[0])] : [];
  });
  return singles.length > 0 ? (character) => singles.some((matches) => matches(character)) : undefined;
}

function hasOuterChoice(tokens: readonly string[]): boolean {
  let depth = 0;
  return tokens.some((token) => {
    if (token.startsWith('(') && !token.endsWith(')')) depth++;
    if (token === ')') depth--;
    return token === '|' && depth === 0;
  });
}

/** A pattern that demands a leading `/` keeps a redirect on the site, if it also refuses a second one. */
function clearedAsLocalPath(tokens: readonly string[]): number {
  const [first, second = '', third = '', fourth] = tokens;
  if (first !== '/' && first !== '\\/') return 0;
  if (/^[*?]|^\{0?,/.test(second)) return 0;
  const isLookAhead = second === '(?!' && fourth === ')';
  const isRequired = isAtom(second) && !/^[*?]|^\{0?,/.test(third);
  const refuses = (character: string) =>
    isLookAhead ? matcherOf(third)(character) : isRequired && !matcherOf(second)(character);
  return (
    HAZARD.redirectHost | (refuses('/') ? HAZARD.redirectSlashes : 0) | (refuses('\\') ? HAZARD.redirectBackslash : 0)
  );
}

function clearedByMatch(pattern: Pattern, anchoring: Anchoring): number {
  const tokens = tokensOf(pattern).filter((token) => !/^\(\?[a-z]+\)$/.test(token));
  if (anchoring !== 'whole' && (pattern.flags.includes('m') || hasOuterChoice(tokens))) return 0;
  const startAnchor = /^(?:\^|\\A)$/.test(tokens[0] ?? '');
  if (anchoring === 'anywhere' && !startAnchor) return 0;
  const local = hasOuterChoice(tokens) ? 0 : clearedAsLocalPath(tokens.slice(Number(startAnchor)));
  if (anchoring !== 'whole' && !/^(?:\$|\\[zZ])$/.test(tokens.at(-1) ?? '')) return local;
  const matchers = tokens.filter(isAtom).map(matcherOf);
  return local | clearedByAlphabet((character) => matchers.some((matches) => matches(character)));
}

/** Addresses that do harm by how they start. A check that tells all of a hazard's examples apart rules it out. */
const HARMFUL_STARTS: readonly [hazard: number, examples: string[]][] = [
  [HAZARD.redirectHost, ['http://a.b', 'https://a.b/', 'HTTPS:a.b', ' http://a.b']],
  [HAZARD.redirectSlashes, ['//a.b', '///a.b/']],
  [HAZARD.redirectBackslash, ['/\\a.b', '\\\\a.b/']],
  [HAZARD.htmlLink, ['javascript:a', ' JavaScript:a', 'java\tscript:a', 'javascript:a//https://a.b/']],
];

/** The hazards whose examples all match, and those whose examples all fail, for a pattern about how text starts. */
function sortedByStart(pattern: Pattern, anchoring: Anchoring): { matching: number; failing: number } {
  const sorted = { matching: 0, failing: 0 };
  const { source, flags } = pattern;
  const isAnchored = anchoring === 'start' || (source.startsWith('^') && !hasOuterChoice(tokensOf(pattern)));
  // Running a pattern is quick only if it repeats no group and few characters. One that names a host is about that host.
  const isQuick = !/\)[*+{]/.test(source) && (source.match(/[*+{]/g)?.length ?? 0) <= 3;
  if (!isAnchored || !isQuick || /\w\\?\.\w/.test(source)) return sorted;
  try {
    const regex = new RegExp(`^(?:${source})`, flags.includes('i') ? 'i' : '');
    for (const [hazard, examples] of HARMFUL_STARTS) {
      if (examples.every((example) => regex.test(example))) sorted.matching |= hazard;
      if (!examples.some((example) => regex.test(example))) sorted.failing |= hazard;
    }
  } catch {
    // Syntax that only another language's patterns have proves nothing.
  }
  return sorted;
}

/** The result of matching: truthy on success, with the subject's taint in its groups. */
export function matched(pattern: Pattern | undefined, subject: Value | undefined, anchoring: Anchoring): Value {
  const taint = subject?.taint;
  const removes = pattern && anchoring === 'anywhere' ? characterClassOf(pattern) : undefined;
  const starts = pattern && taint ? sortedByStart(pattern, anchoring) : { matching: 0, failing: 0 };
  const whenTrue = pattern ? rulesOut(taint, clearedByMatch(pattern, anchoring) | starts.failing) : NOTHING_KNOWN;
  const absent = removes ? clearedByAlphabet((character) => !removes(character)) : 0;
  const whenFalse = rulesOut(taint, absent | starts.matching);
  // A group holds only what the pattern matched, wherever that was.
  const groups = deriveTaint([taint], { clears: HAZARD.structure | (pattern ? clearedByMatch(pattern, 'whole') : 0) });
  return thingOf('unknown', { taint: groups, facts: factsOf(condition(whenTrue, whenFalse)) });
}
