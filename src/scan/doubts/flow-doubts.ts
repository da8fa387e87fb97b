import { isProbe } from '../flaws.ts';
import { codeAround, type Doubt } from './doubt.ts';

const REFUSES_PRIVATE =
  /FILTER_FLAG_NO_PRIV_RANGE|\.is_private\b|\.IsPrivate\(\)|\.isSiteLocalAddress\(|\.private\?|\bisPrivate(?:Ip|IP|Address)\(|\.range\(\) ?[!=]==? ?["'](?:unicast|private)/;
const READS_PARAMETER = /\b(?:params?|args|form|query|_?GET|_?POST|_REQUEST|getParameter|FormValue)\b/;
const STOPS_AT_ONCE = /["']<\?php [^\n?]{0,60}\b(?:exit|die)\b[^\n?]{0,60}\?>/;
const READS_ROW = /fetch(?:_?(?:assoc|array|row|object|all))?\(/i;
const DATABASE_HELPER = /(?:^|[/_.])(?:db|database|mysql|pdo|sql)\w*(?:\.\w+)+$/i;
const KEEPS_MARKUP = /markdown|decode|unescape|^get|old|request|safe|raw/i;
const LOADS_CLASS = /\.(?:(?:safe_)?constantize|const_get|forName|GetType)$/;
const CHECKS_CLASS =
  /\s<=?\s*(?:self\b|[A-Z])|\b(?:subclasses|descendants|respond_to\?|[iI]sAssignableFrom|IsSubclassOf)/;

export const FLOW_DOUBTS: readonly Doubt[] = [
  {
    weaknesses: ['path-traversal', 'zip-slip'],
    reason: 'The call only asks whether a file is there.',
    applies: (record) => record.isRemote && isProbe(record),
  },
  {
    weaknesses: ['open-redirect'],
    reason: 'It leads back to the page that the browser came from.',
    applies: ({ flow: [source] = [] }, places) => {
      const line = source ? places.lines(source.path).text(places.place(source).line) : '';
      return /referr?er/i.test(line) && !READS_PARAMETER.test(line);
    },
  },
  {
    weaknesses: ['open-redirect'],
    reason: 'What it adds starts with `?` or `#`, so it names no host.',
    applies({ flow: [source] = [] }, places) {
      if (!source || !/\blocation\.(?:search|hash)$/.test(places.text(source))) return false;
      const text = places.source(source.path);
      const before = text.slice(Math.max(source.start - 20, 0), source.start);
      return /(?:\+|\$\{)\s*$/.test(before) && !/[.[]/.test(text.charAt(source.end));
    },
  },
  {
    weaknesses: ['ssrf'],
    reason: 'Its function, or the dialler in its file, first looks whether the address is a private one.',
    applies(record, places) {
      const text = places.source(record.fact.path);
      return REFUSES_PRIVATE.test(/\bDialContext\b/.test(text) ? text : codeAround(record, places).before);
    },
  },
  {
    weaknesses: ['code-injection'],
    reason: 'It only looks a class up, and then checks what kind it is.',
    applies: (record, places) =>
      LOADS_CLASS.test(record.fact.api) && CHECKS_CLASS.test(codeAround(record, places).after),
  },
  {
    weaknesses: ['code-injection'],
    reason: 'The file that it writes begins by stopping whoever requests it.',
    applies: (record, places) =>
      /put_contents|fwrite/.test(record.fact.api) && STOPS_AT_ONCE.test(places.source(record.fact.path)),
  },
  {
    weaknesses: ['sql-injection'],
    reason: 'An annotation says that the parameter is cleaned first.',
    applies: ({ fact }, places) =>
      fact.convention?.variant === 'mybatis' &&
      /@(?:Saniti[sz]e|Escape)\w*/.test(places.lines(fact.path).text(places.place(fact).line)),
  },
  {
    weaknesses: ['sql-injection', 'file-inclusion', 'unsafe-deserialization'],
    reason: 'It comes from a helper that reads the rows of every table, so its column is a guess.',
    applies: ({ flow: [source] = [] }, places) =>
      source !== undefined && READS_ROW.test(places.text(source)) && DATABASE_HELPER.test(source.path),
  },
  {
    weaknesses: ['zip-slip'],
    reason: 'It unpacks the program’s own update.',
    applies: ({ fact }) => /up(?:dater|grader)\.\w+$/i.test(fact.path),
  },
  {
    weaknesses: ['escaping-disabled'],
    reason: 'A helper of the project’s own stands between the value and the page.',
    applies({ fact, flow }, places) {
      const helpers = places.text(fact).match(/(?<![.\w])\w+(?=\([^)])/g) ?? [];
      return flow?.length === 0 && helpers.some((name) => /[a-z][A-Z_]/.test(name) && !KEEPS_MARKUP.test(name));
    },
  },
  {
    weaknesses: ['escaping-disabled'],
    reason: 'The page itself sets this variable to one of its texts.',
    applies({ fact }, places) {
      const name = /^\$\{(\w+)\}$/.exec(places.text(fact))?.[1];
      return name !== undefined && new RegExp(`:message [^<>]*\\bvar="${name}"`).test(places.source(fact.path));
    },
  },
  {
    weaknesses: ['header-injection'],
    reason: 'It names a download, and servers refuse a line break there.',
    applies: ({ fact }, places) => /content.?disposition/i.test(places.text(fact)),
  },
  {
    weaknesses: ['mass-assignment'],
    reason: 'The fields are permitted on purpose, and only an administrator or an owner can send them.',
    applies({ fact }, places) {
      const code = places.text(fact);
      const isGuarded = /^\s*before_action :\w*(?:admin\w*!?\s*$|owner)/m.test(places.source(fact.path));
      return (
        (code.includes('.permit(') && isGuarded) ||
        (code.includes('.permit') && fact.path.includes('controllers/admin/'))
      );
    },
  },
];
