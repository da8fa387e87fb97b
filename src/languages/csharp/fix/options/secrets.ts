import { wordsOf } from '../../../../analysis/library/settings/surroundings.ts';
import type { CallFixer } from '../../../../edits/emitter.ts';
import { refuse } from '../../../../edits/refused.ts';
import { isModern, useType } from '../usings.ts';
import { originOf, usesOf } from '../variables.ts';

export const fixSecret: CallFixer = ({ draft, sink }) => {
  const given = sink.argument && originOf(draft.file.root.covering(sink.argument));
  const isLiteral = ({ type }: { type: string }) => type.endsWith('string_literal');
  const [literal, ...others] = given && isLiteral(given) ? [given] : (given?.findAll(isLiteral) ?? []);
  const declarator = literal?.parent?.type === 'variable_declarator' ? literal.parent : undefined;
  const declaration = declarator?.parent?.parent;
  const fixed = declaration?.all.find((each) => each.type === 'modifier' && each.text === 'const');
  const needsConstant = new Set(['attribute', 'parameter', 'constant_pattern']);
  const places = [...(literal ? [literal] : []), ...(declarator ? usesOf(declarator) : [])];
  const isInConstant = (use: (typeof places)[number]) =>
    use !== literal && /\bconst\b[^;]*$/.test(use.source.slice(Math.max(use.start - 200, 0), use.start));
  if (
    !literal ||
    others.length > 0 ||
    literal.text.endsWith('u8') ||
    places.some((each) => each.enclosing(needsConstant) ?? isInConstant(each))
  ) {
    refuse(
      'secret-must-be-constant',
      'The value is not one plain literal, or has to be a constant. Read it from the environment by hand.',
    );
  }
  const written = declarator?.field('name')?.text ?? literal.parent?.field('left')?.text;
  const words = wordsOf(written ?? (sink.weakness === 'hardcoded-key' ? 'secret key' : 'password'));
  const name = (words.includes(' ') ? words : `${wordsOf(sink.symbol.split('.')[0] ?? '')} ${words}`)
    .trim()
    .toUpperCase()
    .replaceAll(' ', '_');
  const read = `${useType(draft, 'System.Environment')}.GetEnvironmentVariable("${name}")`;
  const demanded = `${read} ?? throw new ${useType(draft, 'System.InvalidOperationException')}("${name} is not set.")`;
  const isOperand = literal.parent?.type === 'binary_expression' || literal.role === 'expression';
  draft.replace(literal, isModern(draft.file) ? (isOperand ? `(${demanded})` : demanded) : read);
  if (fixed && declaration?.type === 'field_declaration') draft.replace(fixed, 'static readonly');
  else if (fixed) draft.replace({ start: fixed.start, end: fixed.end + 1 }, '');
  return {
    summary: `Read the secret from ${name}`,
    risk: `The program fails until ${name} is set. The old value stays in the history, so replace it.`,
  };
};
