import { wordsOf } from '../../../../analysis/library/settings/surroundings.ts';
import type { CallFixer } from '../../../../edits/emitter.ts';
import { refuse } from '../../../../edits/refused.ts';
import { useType } from '../imports.ts';
import { methodOf } from '../tree.ts';
import { originOf, usesOf, variableOf } from '../variables.ts';

const NEEDS_CONSTANT: ReadonlySet<string> = new Set(['annotation', 'switch_label']);

export const fixSecret: CallFixer = ({ draft, node, sink }) => {
  const given = sink.argument && draft.file.root.covering(sink.argument);
  const value = originOf(/^(?:getBytes|toCharArray)$/.test(methodOf(given)) ? given?.field('object') : given);
  const [literal, ...others] =
    value?.type === 'string_literal' ? [value] : (value?.findAll(({ type }) => type === 'string_literal') ?? []);
  const variable = variableOf((literal?.parent?.type === 'variable_declarator' ? literal.parent : node).field('name'));
  const places = [node, ...(variable ? usesOf(variable) : [])];
  if (!literal || others.length > 0 || places.some((each) => each.enclosing(NEEDS_CONSTANT))) {
    refuse(
      'secret-must-be-constant',
      'The value is not one plain literal, or has to be a constant. Read it from the environment by hand.',
    );
  }
  const fallback =
    sink.weakness === 'hardcoded-key' ? 'secret key' : sink.api.includes('sql') ? 'db password' : 'password';
  const words = variable?.declarator.type === 'variable_declarator' ? wordsOf(variable.name.text) : fallback;
  const owner = wordsOf(sink.symbol.split('.')[0] ?? '');
  // With the class's name, so that two secrets never share a variable.
  const wanted = `${owner} ${words}`.toUpperCase().replaceAll(' ', '_');
  const name = draft.topLevelName([wanted], literal.text, (each) => draft.file.text.includes(`"${each}"`));
  draft.replace(
    literal,
    `${useType(draft, 'java.util.Objects')}.requireNonNull(System.getenv("${name}"), "${name} is not set")`,
  );
  return {
    summary: `Read the secret from ${name}`,
    risk: `The program fails until ${name} is set. The old value stays in the history, so replace it.`,
  };
};
