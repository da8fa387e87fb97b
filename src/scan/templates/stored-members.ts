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
const NEEDS_ROLE = /^[ \t]*(?:\[Authorize\((?:Roles|Policy)|@PreAuthorize|@RequiresPermissions)/m;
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

/** The first line of a page that declares each loop variable, or its model. */
function declarationsIn(page: string): Map<string, string> {
  const declarations = new Map<string, string>();
  for (const line of page.split('\n').toReversed()) {
    if (line.length >= REACH) continue;
    const names = /^\W*@model\b/.test(line) ? ['Model'] : LOOP.test(line) ? line.match(/\b(?!Model\b)\w+/g) : [];
    for (const name of names ?? []) declarations.set(name, line);
  }
  return declarations;
}

/** What kind of record a variable holds, going by its name and its declaration. */
function kindsOf(variable: string, declaration = ''): string[] {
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

function cached<Result>(compute: (key: string) => Result): (key: string) => Result {
  const known = new Map<string, Result>();
  return (key) => known.get(key) ?? (known.set(key, compute(key)).get(key) as Result);
}

export type StoredMembers = ReturnType<typeof storedMembers>;

/** What the code does with the members that pages print. `given` has the places that give each name a value. */
export function storedMembers(given: ReadonlyMap<string, readonly SinkRecord[]>, places: Places) {
  const needsRole = cached((path) => NEEDS_ROLE.test(places.source(path)));
  const declarations = cached(declarationsIn);
  const isFilledByUser = ({ fact, handler, flow: [source, ...steps] = [] }: SinkRecord) => {
    if (!source || !fact.dangerous || steps.length >= MAX_STEPS || ONLY_READS.test(handler?.symbol ?? '')) return false;
    return !BY_STAFF.test(`${source.path} ${handler?.symbol}`) && !needsRole(source.path);
  };
  const writersByKind = cached((member) => {
    const writers = (given.get(member) ?? []).filter(isFilledByUser).toReversed();
    return new Map(writers.flatMap((each) => wordsIn(targetOf(each, places)).map((word) => [word, each] as const)));
  });
  const isCleaned = cached((member) => (given.get(member) ?? []).some(({ fact }) => CLEANS.test(places.text(fact))));
  return {
    /** Where a request's data is written to a member that an expression prints, in a record of the same kind. */
    writerOf(code: string, page: string): SinkRecord | undefined {
      // A helper that is given stored text mostly renders it.
      const printed = /\w\([^)]/.test(code) ? [] : membersIn(code);
      return printed
        .flatMap(({ owner, member }) =>
          kindsOf(owner, declarations(page).get(owner)).map((kind) => writersByKind(member).get(kind)),
        )
        .find(Boolean);
    },
    /** Whether some code gives what a sanitiser has made to a member that is named as one of an expression's. */
    isCleaned: (code: string) => membersIn(code).some(({ member }) => isCleaned(member)),
  };
}
