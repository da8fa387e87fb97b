import { posix } from 'node:path';
import { wordsOf } from '../../../../analysis/library/settings/surroundings.ts';
import type { Syntax } from '../../../../analysis/syntax.ts';
import type { CallFixer } from '../../../../edits/emitter.ts';
import { refuse } from '../../../../edits/refused.ts';
import type { SinkFact } from '../../../../model/sink-fact.ts';
import { useHelper } from '../imports.ts';
import { literal } from '../strings.ts';
import { platformOf } from './randomness.ts';
import { nodeAt } from './values.ts';

const NAMES_BY_API: [RegExp, string][] = [
  [/^(?:jsonwebtoken|jwt-simple)/, 'JWT_SECRET'],
  [/^cookie-parser/, 'COOKIE_SECRET'],
  [/Hmac$/, 'HMAC_KEY'],
  [/ipher|crypt$/, 'ENCRYPTION_KEY'],
];

const constantCase = (name: string) => wordsOf(name).replaceAll(' ', '_').toUpperCase();

function nameFor({ api, path }: SinkFact, value: Syntax): string {
  const bound = api.endsWith('=') ? constantCase(api) : undefined;
  const call = value.enclosing(new Set(['call_expression', 'statement_block']))?.field('function')?.text ?? '';
  if (bound === 'SECRET' && /session/i.test(call)) return 'SESSION_SECRET';
  // Other files have a `password` too, and theirs is another.
  if (bound && !bound.includes('_')) return `${constantCase(posix.basename(path).replace(/\..*/, ''))}_${bound}`;
  return bound ?? NAMES_BY_API.find(([apis]) => apis.test(api))?.[1] ?? 'SECRET_KEY';
}

export const secretFromEnvironment: CallFixer = (site) => {
  const { draft, sink } = site;
  const { file } = draft;
  const value = nodeAt(site, sink.argument);
  const fallsBack = /^process\.env\.(\w+)\s*(?:\|\||\?\?)\s*['"`]/.exec(value.text)?.[1];
  if (site.finding.inTestCode)
    refuse('secret-in-test', 'A test’s credentials are usually made up. If this one is real, replace it by hand.');
  if (value.parent?.type === 'binary_expression') {
    refuse(
      'secret-compared',
      'A password is compared with fixed text. Store a slow hash of it, and compare with that.',
    );
  }
  if (platformOf(file) === 'browser') {
    refuse('secret-in-browser', 'Code that runs in a browser can keep no secret. Move what needs it to the server.');
  }
  const isLiteral = value.type === 'string' || (value.type === 'template_string' && !value.text.includes('${'));
  if (
    (!isLiteral && !fallsBack) ||
    (/^process\.env\b/.test(site.node.text) && site.node.type === 'assignment_expression') ||
    value.parent?.type === 'enum_assignment'
  )
    return undefined;
  const name =
    fallsBack ??
    draft.topLevelName([nameFor(sink, value)], value.text.slice(1, -1), (each) => file.text.includes(`env.${each}`));
  // A missing variable must stop the program: compared with a missing password, `undefined` would match.
  const read = useHelper(draft, 'requiredEnv', (own) =>
    [
      '// Gives a variable of the environment that must be set.',
      `function ${own}(name«: string»)«: string» {`,
      '\tconst value = process.env[name];',
      '\tif (!value) {',
      '\t\tthrow new Error(`${name} is not set`);',
      '\t}',
      '\treturn value;',
      '}',
    ].join('\n'),
  );
  draft.replace(value, `${read}(${literal(file, name)})`);
  return {
    summary: `Read the secret from ${name}`,
    risk: `The program fails until ${name} is set. The old value stays in the history, so replace it with a new one.`,
  };
};
