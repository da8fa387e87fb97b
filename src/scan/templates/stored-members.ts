import { wordsOf } from '../../analysis/library/settings/surroundings.ts';
import type { SinkRecord } from '../../analysis/solver/sinks.ts';
import type { Places } from '../places.ts';
import { chainsIn } from './expressions.ts';

// What goes through an ORM is not followed. But a page that prints `post.body` raw shows what a request has put into
// the `body` of a post, so the two are matched by those names.

const LOOP = /\b(?:for|each|foreach|map)\b(?!=)|th:each/i;
const NO_RECORD =
  /^(?:this|self|item|row|instance|label|info|data|result|value|var|let|const|for|each|foreach|map|new)$/;
const CLEANS = /saniti[sz]|purif|clean|bleach|xss|escape|safe|strip_?tags/i;
/** An administrator's editor is meant to store markup. */
const BY_STAFF = /admin|manage|backend|dashboard/i;
const ONLY_READS = /(?:^|\.)(?:search|find|list|filter)\w*$/i;
const NEEDS_ROLE = /^\s*(?:\[Authorize\((?:Roles|Policy)|@PreAuthorize|@RequiresPermissions)/m;
const REACH = 300;
const MAX_STEPS = 6;

const singular = (word: string) => word.replace(/ies$/, 'y').replace(/(?<=[^s])s$/, '');
const wordsIn = (code: string) => (code.match(/\w+/g) ?? []).flatMap((name) => wordsOf(name).split(' ')).map(singular);

/** Each member that an expression reads, with the name of what holds it. */
export function membersIn(code: string): { owner: string; member: string }[] {
  return chainsIn(code.replace(/\[\$?\w+\](?=\.|->)/g, '')).flatMap((chain) => {
    const [last = '', owner] = chain.toReversed();
    return owner ? { owner, member: last.replace(/^get([A-Z])/, (_, first: string) => first.toLowerCase()) } : [];
  });
}

/** What kind of record a variable holds, going by its name, the loop that declares it or the page's model. */
function kindsOf(variable: string, page: string): string[] {
  const declares = (line: string) =>
    variable === 'Model' ? /^\W*@model\b/.test(line) : LOOP.test(line) && line.match(/\w+/g)?.includes(variable);
  const declaration = page.split('\n').find((line) => line.length < REACH && declares(line)) ?? '';
  const lists = chainsIn(declaration.replace(/<\w+|\b[\w:]+=|["']/g, ' ')).flatMap(
    (chain) => chain.findLast((name) => !LOOP.test(name) && name !== 'all') ?? [],
  );
  const nouns = [variable, ...lists].flatMap((name) =>
    wordsIn(name.replace(/(?:List|ViewModel|Model)$/, '')).slice(-1),
  );
  return nouns.filter((word) => word.length > 2 && !NO_RECORD.test(word));
}

/** The names of what a value is written into: the class of a setter, the object, or the call or literal around it. */
function targetOf({ fact }: SinkRecord, places: Places): string {
  const { path, start, scope, symbol, argument } = fact;
  const lines = places.text({ path, start: Math.max(start - REACH, scope.start), end: start }).split('\n');
  const own = places.text({ path, start, end: argument && argument.start > start ? argument.start : fact.end });
  const opening = lines.findLastIndex((line, index) => index < lines.length - 1 && !/,\s*$/.test(line));
  const isInList = opening >= 0 && /[({[]\s*$|\(.*,\s*$/.test(lines[opening] ?? '');
  const head = lines.slice(isInList ? Math.max(opening - Number(lines[opening]?.trim() === '{'), 0) : opening + 1);
  const holder = /^(?:this|self)\./.test(own) || /\.set[A-Z]\w*$/.test(symbol) ? symbol : '';
  return `${holder} ${head.join(' ')} ${own}`.replace(/\b_?POST\b|\.post\(/g, '');
}

/** Whether a member gets a request's text in a few steps, from anyone but an administrator. */
function isFilledByUser({ fact, handler, flow = [] }: SinkRecord, places: Places): boolean {
  const [source] = flow;
  if (!source || !fact.dangerous || flow.length > MAX_STEPS || ONLY_READS.test(handler?.symbol ?? '')) return false;
  return !BY_STAFF.test(`${source.path} ${handler?.symbol}`) && !NEEDS_ROLE.test(places.source(source.path));
}

/** Whether some code gives a member what a sanitiser has made. */
export function isCleaned(bindings: readonly SinkRecord[], places: Places): boolean {
  return bindings.some(({ fact }) => CLEANS.test(places.text(fact)));
}

/** The place where a request's data is written to a member that an expression prints, in a record of the same kind. */
export function storedIn(
  code: string,
  page: string,
  bindingsOf: (name: string) => readonly SinkRecord[],
  places: Places,
): SinkRecord | undefined {
  // A helper that is given stored text mostly renders it.
  for (const { owner, member } of /\w\([^)]/.test(code) ? [] : membersIn(code)) {
    const filled = bindingsOf(member).filter((binding) => isFilledByUser(binding, places));
    if (filled.length === 0 || isCleaned(bindingsOf(member), places)) continue;
    const kinds = kindsOf(owner, page);
    const found = filled.find((binding) => wordsIn(targetOf(binding, places)).some((word) => kinds.includes(word)));
    if (found) return found;
  }
  return undefined;
}
