import type { SinkRecord } from '../analysis/solver/sinks.ts';
import { contains } from '../model/span.ts';
import type { Places } from './places.ts';

const CHAIN = /^@?\w+(?:(?:[?&]?\.\w+(?:\(\))?)|\[(?:\w+|['":]\w+['"]?)\])+$/;
const TYPED_BY_USERS =
  /^(?:q|query|search(?:term|query|text|string)?|keywords?|user(?:name|input)|(?:first|last|full|nick|display)name|comment|bio|feedback)$/;
const WRITTEN_BY_USERS =
  /(?:user|comment|review|profile|author|customer|member|feedback|reply|guest|mail|message|msg)$/;
const FREE_TEXT = /^(?:name|email|title|subject|text|body|contents?|message|description|about|website|address)$/;
/** `user_bio` and `commentText` say what `user.bio` and `comment.text` do. */
const JOINED = /^(user|comment|review|author|guest)_?((?:[Bb]io|[Tt]ext|[Bb]ody|[Cc]omment|[Mm]essage))$/;

/** Whether the names alone say that a user typed the value. */
export function namesUserText(chain: readonly string[]): boolean {
  const names = chain.flatMap((name) => JOINED.exec(name)?.slice(1) ?? name);
  const words = names.map((name) => name.replace(/^get(?=[A-Z])|_/g, '').toLowerCase());
  const [last = '', owner = ''] = words.filter((word) => !/^(?:tos|tostring|strip|trim)$/.test(word)).toReversed();
  return TYPED_BY_USERS.test(last) || (FREE_TEXT.test(last) && WRITTEN_BY_USERS.test(owner));
}

/** Makes a flaw of markup that holds a member of unknown origin, such as `comment.text`, whose name gives it away. */
export function withUserText(record: SinkRecord, places: Places): SinkRecord {
  const { fact } = record;
  if (!record.showsStored || fact.dangerous) return record;
  const site = [...record.unexplained.values()].find((each) => {
    const code = places.text(each);
    // Names are often limited to plain letters, so they count only where the call itself prints them.
    const isWeak = /name\W*$/i.test(code) && !(each.path === fact.path && contains(fact, each));
    return !isWeak && CHAIN.test(code) && namesUserText(code.replace(/\[\w+\]/g, '').match(/\w+/g) ?? []);
  });
  return site ? { ...record, fact: { ...fact, dangerous: true }, flow: [site], byNameAlone: true } : record;
}
