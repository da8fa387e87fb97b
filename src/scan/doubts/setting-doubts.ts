import { wordsOf } from '../../analysis/library/settings/surroundings.ts';
import { codeAround, type Doubt, wordsAt, wordsOfPlace } from './doubt.ts';

const SENDS_CREDENTIALS = /(?:allow|supports?)[-_]?credentials(?!\W{1,8}false)|\bcredentials["']?\s*(?::|=>?)\s*true/i;
const KEYED_OR_RANDOM = /\b(?:rand|random|uniqid|uuid|nonce|digest size)\b/;
const PROTOCOL = /\b(?:hmac|ntlm|wsse|oauth\d?|cram|scram|apop|smtp|nonce|sig|git)\b/;
const OTHER_SERVICE =
  /\b(?:feeds?|integrations?|smtp|imap|ftp|proxy|connections?|data ?sources?|webhooks?|ldap|providers?)\b/;
const DEVELOPERS_FOLDER = /^(?:scripts?|tools|extra|bin|ci|dev|contrib|bench(?:marks?)?|lib\/tasks)\//;
const CLIENT =
  /\b(?:plugins?|providers?|indexers?|scrapers?|downloaders?|extractors?|notifiers?|integrations?|connectors?)\b/;
const FAST_AND_STRONG = /sha-?(?:256|384|512)/gi;
const COMPARES_IN_FIXED_TIME = /secure_compare|timingSafeEqual|ConstantTimeCompare|FixedTimeEquals|compare_digest/;
const NEEDS_NO_SESSION =
  /skip_before_(?:action|filter)\s+:(?:authenticate|require_(?:login|user)|check_if_login|login_required)\w*!?\s*$|secure_compare|compare_digest|SessionCreationPolicy\.STATELESS/m;
const READS_OLD_PASSWORD = /\b(?:verify|check|matches)\b.*\blegacy\b|\blegacy\b.*\b(?:verify|check|matches)\b/;
const SLOW_HASH = /bcrypt|argon2|scrypt|pbkdf2/i;
const FOR_DEVELOPMENT = /(?:config|settings|environments?|boot)\/(?:dev|development|test|testing|local)\.\w+$/i;
/** `ruleId = …`, `'id' => …` and `key = 'prefix:' + …`. */
const NAMES_ENTRY =
  /\b(?!sess|token|reset)[a-z]\w*Id\s*:?=[^=]|^\s*["']id["']\s*(?:=>|:)|[kK]ey\s*:?=\s*f?["'`][\w:.-]+[_:.-](?:["'] ?[.+]|[$#]?\{)/;
const CHANGES_NOTHING = /\b(?:keep alive|health|heartbeat|web ?mention|pingback|webhook)\b/;
const REFUSES = /^[^\n]*[^!]==[^\n]*\n?\s*(?:throw|raise|return [^\n]{0,30}\b4\d\d\b)/;
const STATEMENT_REACH = 200;

export const SETTING_DOUBTS: readonly Doubt[] = [
  {
    weaknesses: ['open-cors'],
    reason: 'Credentials are not allowed, so other sites can read only what is public.',
    applies: ({ fact }, places) => !SENDS_CREDENTIALS.test(places.source(fact.path)),
  },
  {
    weaknesses: ['csrf-disabled'],
    reason: 'A search, an API or a webhook usually needs no token.',
    applies: ({ fact }) =>
      /\b(?:search|filter|api|webhooks?)\b/.test(wordsOf(fact.path)) || CHANGES_NOTHING.test(wordsOf(fact.symbol)),
  },
  {
    weaknesses: ['hardcoded-password', 'hardcoded-key'],
    reason: 'It is in a file of translations.',
    applies: ({ fact }) => /(?:^|\/)(?:locales?|i18n|l10n|lang|languages?|translations?)[/.]/i.test(fact.path),
  },
  {
    weaknesses: ['weak-hash'],
    reason: 'It makes an identifier.',
    applies: ({ fact }, places) =>
      /(?<!session )\bids?$/.test(wordsOf(fact.symbol)) ||
      NAMES_ENTRY.test(places.lines(fact.path).text(places.place(fact).line)),
  },
  {
    weaknesses: ['weak-hash'],
    reason: 'Its input is random, or a protocol dictates it, so a collision gains nothing.',
    applies(record, places) {
      const words = wordsAt(record, places);
      return (
        (KEYED_OR_RANDOM.test(words) && !/\bpass(?:word|wd)?(?:,|$)/.test(words)) ||
        PROTOCOL.test(`${words}, ${wordsOfPlace(record)}`)
      );
    },
  },
  {
    weaknesses: ['weak-hash'],
    reason: 'It only tells addresses or entries apart.',
    applies: (record, places) =>
      /\b(?:link|permalink|guid|uid|url|uri|title|abspath|agent|mac|ip|apcu|memcached?)\b/.test(
        wordsAt(record, places),
      ),
  },
  {
    weaknesses: ['weak-hash'],
    reason: 'It only tells whether something has changed.',
    applies(record, places) {
      const words = wordsAt(record, places);
      return (
        /\b(?:old|last|previous|changed|modified)\b/.test(words) &&
        !/pass|pwd|token|secret|sign|session|cookie/.test(words)
      );
    },
  },
  {
    weaknesses: ['debug-mode'],
    reason: 'It is in the settings for development or tests.',
    applies(record, places) {
      const label =
        codeAround(record, places, STATEMENT_REACH)
          .before.match(/\bcase .*/g)
          ?.at(-1) ?? '';
      return FOR_DEVELOPMENT.test(record.fact.path) || /dev|debug/i.test(label);
    },
  },
  {
    weaknesses: ['credential-exposure'],
    reason: 'It fills the form’s own field for that password.',
    applies: ({ fact }, places) =>
      /<input\b[^<>]*\bvalue=["']?\s*(?:<\?(?:=|php))?\s*$/.test(
        places.text({ ...fact, start: Math.max(fact.start - STATEMENT_REACH, 0), end: fact.start }),
      ),
  },
  {
    weaknesses: ['weak-hash'],
    reason: 'Its input is salted, and it makes no token.',
    applies(record, places) {
      const words = `${wordsAt(record, places)}, ${wordsOf(record.fact.symbol)}`;
      return /\bsalt(?:ed)?\b/.test(words) && !/\b(?:token|auth|sign|signature)\b|\bpass(?:word|wd)?,/.test(words);
    },
  },
  {
    weaknesses: ['tls-unverified', 'weak-random', 'weak-hash', 'credential-exposure'],
    reason: 'It is in a script for the project’s own developers.',
    applies: ({ fact }) => DEVELOPERS_FOLDER.test(fact.path),
  },
  {
    weaknesses: ['weak-cipher', 'weak-password-hash'],
    reason: 'The protocol dictates it.',
    applies: (record) => /\b(?:ntlm|wsse|cram|apop|vnc)\b/.test(wordsOfPlace(record)),
  },
  {
    weaknesses: ['plaintext-password'],
    reason: 'It seems to be the password of another service, which cannot be hashed.',
    applies: (record, places) =>
      OTHER_SERVICE.test(
        `${wordsOf(record.fact.symbol.split('.').at(-1) ?? '')}, ${/\b(?:smtp|imap|ftp|proxy) pass/.exec(wordsAt(record, places))?.[0]}`,
      ),
  },
  {
    weaknesses: ['csrf-disabled'],
    reason: 'It needs no session, or checks a secret of its own, so a forged request gains nothing.',
    applies(record, places) {
      const { before, after } = codeAround(record, places);
      return NEEDS_NO_SESSION.test(before + after) && !/\b(?:session\[|current_user)/.test(before + after);
    },
  },
  {
    weaknesses: ['hardcoded-password', 'hardcoded-key'],
    reason: 'It only sets up tests.',
    applies: ({ fact: { path, symbol } }) =>
      /^Test(?:ing)?(?:Config|Settings)/.test(symbol) ||
      (DEVELOPERS_FOLDER.test(path) && /\b(?:tests?|ci|mock|bench\w*|demo)\b/.test(wordsOf(path))),
  },
  {
    weaknesses: ['hardcoded-password'],
    reason: 'The code refuses this password.',
    applies: (record, places) => REFUSES.test(codeAround(record, places, STATEMENT_REACH).after),
  },
  {
    weaknesses: ['hardcoded-password', 'hardcoded-key'],
    reason: 'It is used only while tests run.',
    applies: (record, places) =>
      /\bif\b(?![^\n]*(?:!|\bnot\b))[^\n]*\b(?:is_?)?test(?:ing)?\b[^\n]*\n\s*$/i.test(
        codeAround(record, places, STATEMENT_REACH).before,
      ),
  },
  {
    weaknesses: ['hardcoded-password'],
    reason: 'It seeds a sample account.',
    applies: (record, places) =>
      /(?:^|\/)seed(?:s|ers)?[/.]/i.test(record.fact.path) &&
      /\b(?:test\d*|example|demo)\b/.test(wordsAt(record, places)),
  },
  {
    weaknesses: ['tls-unverified'],
    reason: 'The same line can also switch the check on.',
    applies: (record, places) =>
      /\bverify peer\b.*\bverify none\b|\bverify none\b.*\bverify peer\b/.test(wordsAt(record, places)),
  },
  {
    weaknesses: ['weak-hash', 'weak-password-hash', 'weak-cipher', 'weak-random'],
    reason: 'It is in a client of another service, which probably dictates it.',
    applies: ({ fact: { path }, handler }, places) =>
      !handler &&
      CLIENT.test(path.split('/').slice(0, -1).map(wordsOf).join(', ')) &&
      /["'`]https?:\/\/(?!localhost|www\.w3)\w/.test(places.source(path)),
  },
  {
    weaknesses: ['weak-hash', 'weak-password-hash'],
    reason: 'HTTP Digest authentication dictates it.',
    applies: ({ fact }, places) => /\bqop\b/.test(places.source(fact.path)),
  },
  {
    weaknesses: ['weak-hash'],
    reason: 'It is in a migration, which only converts what is there.',
    applies: ({ fact }) => /(?:^|\/)(?:migrate|migrations?|upgrades?)\//i.test(fact.path),
  },
  {
    weaknesses: ['weak-password-hash'],
    reason: 'It only shortens the password for a slow hash.',
    applies: ({ fact }, places) =>
      places.text(fact).search(FAST_AND_STRONG) >= 0 &&
      /\b(?:bcrypt|argon2)\w*\.(?:hash|compare|verify)/i.test(places.source(fact.path)) &&
      /\b(pass\w*)\s*=[^=]/i.test(places.lines(fact.path).text(places.place(fact).line)),
  },
  {
    weaknesses: ['weak-password-hash'],
    reason: 'It gives two passwords one length, to compare them in fixed time.',
    applies(record, places) {
      const { before, after } = codeAround(record, places, STATEMENT_REACH);
      return COMPARES_IN_FIXED_TIME.test(before + after) && ((before + after).match(FAST_AND_STRONG)?.length ?? 0) > 1;
    },
  },
  {
    weaknesses: ['credential-exposure'],
    reason: 'It shows a new password to whoever installs the program.',
    applies: (record, places) =>
      !record.handler &&
      (/\b(?:generated|initial)\b/.test(`${wordsAt(record, places)} ${places.text(record.fact).toLowerCase()}`) ||
        /\b(?:setup|install(?:er)?)\b/.test(wordsOfPlace(record))),
  },
  {
    weaknesses: ['hardcoded-password', 'hardcoded-key'],
    reason: 'The value is a symbol, which names something.',
    applies: ({ fact }, places) =>
      fact.argument !== undefined && /^:\w+$/.test(places.text({ ...fact, ...fact.argument })),
  },
  {
    weaknesses: ['weak-password-hash', 'weak-hash', 'plaintext-password'],
    reason: 'It only reads old passwords, beside a slow hash for new ones.',
    applies: (record, places) =>
      record.fact.api.includes('PasswordEncoder')
        ? /DelegatingPasswordEncoder/.test(codeAround(record, places).after)
        : (READS_OLD_PASSWORD.test(wordsOf(record.fact.symbol)) ||
            /\b(?:legacy|deprecated)\b/.test(wordsAt(record, places))) &&
          SLOW_HASH.test(places.source(record.fact.path)),
  },
];
