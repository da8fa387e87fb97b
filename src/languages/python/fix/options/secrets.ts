import { wordsOf } from '../../../../analysis/library/settings/surroundings.ts';
import type { Syntax } from '../../../../analysis/syntax.ts';
import type { CallFixer, FixSite } from '../../../../edits/emitter.ts';
import { statementOf } from '../calls.ts';
import { useModule } from '../imports.ts';
import { literal, unwrapped } from '../strings.ts';
import { isBytesLiteral } from './bytes.ts';
import { argumentAt, calledName, definitionOf, setElsewhere } from './settings.ts';

const isString = ({ type }: Syntax) => type === 'string' || type === 'concatenated_string';

/** The variable that `os.environ.get("NAME", …)` or `os.getenv("NAME") or …` reads before it falls back. */
function variableRead(value: Syntax): string | undefined {
  const read = value.type === 'boolean_operator' ? value.field('left') : value;
  if (read?.type !== 'call' || !/^(?:os\.)?(?:environ\.get|getenv)$/.test(read.field('function')?.text ?? ''))
    return undefined;
  return /^["'](\w+)["']$/.exec(argumentAt(read, 0)?.text ?? '')?.[1];
}

/** One name for each secret of a file: the same text gets the same name, and another text never does. */
function variableFor({ draft, sink }: FixSite, secret: Syntax): string {
  const library = sink.api.split('.').at(-2) ?? '';
  const kind = sink.weakness === 'hardcoded-key' ? 'key' : 'password';
  const table = secret.parent?.type === 'pair' ? statementOf(secret).first?.field('left')?.text : undefined;
  const name = sink.api.endsWith('=') ? `${table ?? ''} ${sink.api}` : `${library} ${kind}`;
  const wanted = wordsOf(name).replaceAll(' ', '_').toUpperCase();
  const isRead = (each: string) => new RegExp(`env\\w*(?:\\.get)?[[(]["']${each}["']`).test(draft.file.text);
  return draft.topLevelName([wanted], `secret ${secret.text.replace(/["']/g, '')}`, isRead);
}

export const secretFromEnvironment: CallFixer = (site) => {
  const { draft, sink } = site;
  const { file } = draft;
  const given = unwrapped(definitionOf(file, file.root.covering(sink.argument ?? setElsewhere())));
  const value = calledName(given) === 'encode' ? (given.field('function')?.field('object') ?? given) : given;
  const isInFormat = value.enclosing(new Set(['interpolation'])) !== undefined;
  const name = variableRead(value) ?? (isString(value) && !isInFormat ? variableFor(site, value) : setElsewhere());
  draft.replace(
    value,
    `${useModule(draft, 'os')}.environ[${literal(file, name)}]${isBytesLiteral(value) ? '.encode()' : ''}`,
  );
  return {
    summary: `Read the secret from ${name}`,
    risk: `The program fails until ${name} is set in its environment. The old value is in the history, so choose a new one.`,
  };
};
