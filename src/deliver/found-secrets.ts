import type { SinkFact } from '../model/sink-fact.ts';
import type { Snapshot } from '../model/snapshot.ts';
import type { Rewrite } from './diffs.ts';

const LITERAL = /("""|'''|`)([^]*?)\1|(['"])((?:\\.|(?!\3)[^\\\n])*)\3/g;
const NAME = /[A-Za-z_]\w*/g;
/** What is assigned to a name, as far as its first literal. The bounds keep the search linear. */
const ASSIGNMENT = /\b([A-Za-z_]\w{0,80})['"]?(?:: ?\w{1,40})?\s{0,40}(?::=|=>|[=:])[\s\w.([\]]{0,80}(?=['"`])/g;
const FIRST_LITERAL = new RegExp(LITERAL, 'y');
/** The `SECRET_KEY` of `getenv("SECRET_KEY", "…")` is what a reviewer has to see. */
const SETTING_NAME = /(?:env\w*|ENV|get|fetch)[([]\s*$/;

/**
 * The texts of the hard-coded secrets that a scan found. No name need give them away, and the fix that moves one to
 * the environment would otherwise print it as a removed line.
 */
export async function foundSecrets(
  base: Snapshot,
  sinks: readonly SinkFact[],
  rewrites: readonly Rewrite[],
): Promise<string[]> {
  const found = sinks.filter(({ dangerous, weakness }) => dangerous && weakness.startsWith('hardcoded-'));
  if (found.length === 0 || rewrites.length === 0) return [];
  const contents = await base.read([...new Set(found.map(({ path }) => path))]);
  const texts = new Map([...contents].map(([path, bytes]) => [path, bytes.toString()]));
  const values = found.map(({ path, argument, ...call }) => {
    const { start, end } = argument ?? call;
    return texts.get(path)?.slice(start, end) ?? '';
  });

  const names = new Set(values.flatMap((value) => value.replace(LITERAL, '').match(NAME) ?? []));
  const assigned = rewrites.flatMap(({ before }) => literalsAssignedTo(names, before.toString()));
  const lines = [...values.flatMap(literalsIn), ...assigned].flatMap((literal) => literal.split('\n'));
  return [...new Set(lines.map((line) => line.trim()).filter(Boolean))];
}

function literalsIn(code: string): string[] {
  return [...code.matchAll(LITERAL)]
    .filter(({ index }) => !SETTING_NAME.test(code.slice(Math.max(index - 20, 0), index)))
    .map(bodyOf);
}

function literalsAssignedTo(names: ReadonlySet<string>, text: string): string[] {
  return [...text.matchAll(ASSIGNMENT)].flatMap(({ 0: lead, 1: name = '', index }) => {
    if (!names.has(name) || SETTING_NAME.test(lead)) return [];
    FIRST_LITERAL.lastIndex = index + lead.length;
    const literal = FIRST_LITERAL.exec(text);
    return literal ? bodyOf(literal) : [];
  });
}

function bodyOf(literal: RegExpExecArray): string {
  return literal[2] ?? literal[4] ?? '';
}
