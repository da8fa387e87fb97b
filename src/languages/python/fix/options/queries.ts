import type { Syntax } from '../../../../analysis/syntax.ts';
import type { CallFixer } from '../../../../edits/emitter.ts';
import { refuse } from '../../../../edits/refused.ts';
import type { SourceFile } from '../../../../edits/source-file.ts';
import { contains } from '../../../../model/span.ts';
import { literal } from '../strings.ts';
import { argumentAt, calledName, definitionOf } from './settings.ts';

/** A member of a request's body, as opposed to a condition or a pattern that the program has built. */
function isSubmitted(file: SourceFile, node: Syntax): boolean {
  const value = definitionOf(file, node);
  if (value.type === 'await' && value.first) return isSubmitted(file, value.first);
  if (/^(?:get_json|json|loads)$/.test(calledName(value)) || /^request\.(?:json|data)$/.test(value.text)) return true;
  if (value.type === 'boolean_operator')
    return isSubmitted(file, value.field('left') ?? node) && value.field('right')?.text === '{}';
  const whole =
    calledName(value) === 'get'
      ? value.field('function')?.field('object')
      : value.type === 'subscript' && value.field('value');
  return whole ? whole.start < node.end && whole.text !== node.text && isSubmitted(file, whole) : false;
}

/** A distinguished name has an escaping of its own, which the planner's for filters is not. */
export const refuseLdapName: CallFixer = ({ node, sink }) => {
  const base = argumentAt(node, 0, 'search_base', 'base');
  if (!base || !sink.argument || !contains(base, sink.argument)) return undefined;
  return refuse(
    'ldap-name',
    'The value is part of a distinguished name. Escape it with your LDAP library’s function for those.',
  );
};

export const compareLiterally: CallFixer = ({ draft, node }) => {
  const { file } = draft;
  const argument = argumentAt(node, 0, 'filter');
  const filter = argument && definitionOf(file, argument);
  const isOnlyQuery = filter === argument || (argument && file.uses.get(argument.text)?.length === 2);
  const pairs = filter?.type === 'dictionary' && isOnlyQuery ? filter.children : [];
  const values = pairs.flatMap((pair) => {
    const value = pair.field('value');
    return value && /^["'][^$]/.test(pair.field('key')?.text ?? '') && isSubmitted(file, value) ? value : [];
  });
  if (values.length === 0) {
    refuse(
      'nosql-filter-shape',
      'The filter is not a fixed set of fields with a value each. Build it from the fields that you allow.',
    );
  }
  for (const value of values) draft.replace(value, `{${literal(file, '$eq')}: ${value.text}}`);
  return { summary: 'Compare the values as they are, so that none can be an operator' };
};
