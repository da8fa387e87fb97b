import type { Syntax } from '../../../../analysis/syntax.ts';
import type { Draft } from '../../../../edits/draft.ts';
import type { CallFixer } from '../../../../edits/emitter.ts';
import { linesOf } from '../../../../edits/layout.ts';
import { refuse } from '../../../../edits/refused.ts';
import { hasModifier } from '../../names.ts';
import { isCreation, methodOf, receiverOf, valuesOf } from '../tree.ts';
import { isModern, useType } from '../usings.ts';
import { declarationOf, originOf, usesOf } from '../variables.ts';

function dropIfUnused(draft: Draft, generator: Syntax): void {
  const declaration = declarationOf(generator);
  const statement = declaration?.parent?.parent;
  if (!declaration || !statement || declaration.parent?.children.length !== 2 || usesOf(declaration).length > 1) return;
  const isOwn =
    statement.type === 'local_declaration_statement' ||
    !(hasModifier(statement, 'public', 'protected', 'internal') || /\bpartial\b/.test(statement.source));
  if (isOwn && statement.type !== 'using_statement') draft.replace(linesOf(draft.file, statement), '');
}

export const fixRandom: CallFixer = ({ draft, node }) => {
  const generator = receiverOf(node);
  const origin = originOf(generator);
  const [seed] = isCreation(origin) ? valuesOf(origin) : [];
  if (seed && !/Tick|Now|NewGuid/.test(seed.text)) {
    refuse('random-seeded', 'The generator has a seed, so the program may rely on its sequence. Replace it by hand.');
  }
  const method = { Next: 'GetInt32', NextBytes: 'Fill', GetItems: 'GetItems' }[methodOf(node)];
  const [callee, list] = [node.field('function'), node.field('arguments')];
  if (!method || !generator || !callee || !list || !isModern(draft.file)) {
    refuse(
      'random-no-equivalent',
      'No secure method is certain to be there for this call. Use RandomNumberGenerator by hand.',
    );
  }
  draft.replace(callee, `${useType(draft, 'System.Security.Cryptography.RandomNumberGenerator')}.${method}`);
  if (valuesOf(node).length === 0) draft.replace(list, '(int.MaxValue)');
  dropIfUnused(draft, generator);
  return { summary: 'Use a secure random number generator' };
};
