import type { Node } from '../../analysis/ir.ts';
import * as ir from '../../analysis/ir-builder.ts';
import type { Syntax } from '../../analysis/syntax.ts';
import type { Context } from './lower.ts';
import { lowerVariable } from './lower-expressions.ts';
import { declarationsIn, nameOf, operandsOf } from './names.ts';

const isLabel = ({ type }: Syntax) => /_pattern$|^(?:discard|when_clause)$/.test(type);

export function patterns(context: Context): ir.Lowerings {
  const { lower } = context;

  /** Whether the subject matches. The pattern's variables are bound on the way. */
  const matches = (pattern: Syntax, subject: Node): Node => {
    const inner = () => pattern.children.map((each) => matches(each, subject));
    switch (pattern.type) {
      case 'constant_pattern':
        return ir.operator(pattern, '==', subject, lower(pattern.first));
      case 'negated_pattern':
        return ir.operator(pattern, 'not', ...inner());
      case 'or_pattern':
        return ir.operator(pattern, 'or', ...inner());
      case 'and_pattern':
      case 'parenthesized_pattern':
        return ir.operator(pattern, 'and', ...inner());
      case 'discard':
        return ir.constant(pattern, true);
      default: {
        const binders = [pattern, ...pattern.findAll(({ type }) => type.endsWith('_pattern'))];
        const bindings = binders.flatMap((binder) => {
          const name = nameOf(binder.field('name'));
          const value = binder === pattern ? subject : ir.operator(binder, 'element', subject);
          return name ? lowerVariable(context, binder, name, binder.field('type'), value) : [];
        });
        return ir.block(pattern, [...bindings, ir.operator(pattern, 'numeric')]);
      }
    }
  };

  const testOf = (at: Syntax, labels: Syntax[], subject: Node): Node => {
    const tests = labels.map((label) => (label.type === 'when_clause' ? lower(label.first) : matches(label, subject)));
    return ir.operator(at, 'and', ...tests);
  };

  const caseOf = (section: Syntax, subject: Node): ir.SwitchCase => {
    const parts = declarationsIn(section);
    const count = section.child('case') ? 1 + Number(section.child('when_clause') !== undefined) : 0;
    const [label] = parts;
    const isPlain = label && count > 0 && !isLabel(label);
    const test = () =>
      isPlain ? ir.operator(label, '==', subject, lower(label)) : testOf(section, parts.slice(0, count), subject);
    return { at: section, tests: count > 0 ? [test()] : [], body: parts.slice(count).map(lower) };
  };

  return {
    is_pattern_expression: (node) =>
      ir.withTemporary(node, lower(node.field('expression')), (subject) => [
        matches(node.field('pattern') ?? node, subject),
      ]),
    switch_statement: (node) =>
      ir.withTemporary(node, lower(node.field('value')), (subject) => {
        const cases = declarationsIn(node.field('body')).map((section) => caseOf(section, subject));
        return [ir.fallThroughSwitch(node, cases)];
      }),
    switch_expression: (node) =>
      ir.withTemporary(node, lower(operandsOf(node)[0]), (subject) => {
        const arms = node.children
          .filter(({ type }) => type === 'switch_expression_arm')
          .map((arm) => ({ arm, test: testOf(arm, arm.children.slice(0, -1), subject), value: lower(arm.all.at(-1)) }));
        const unmatched: Node = ir.jump(node, 'throw');
        return [arms.reduceRight<Node>((rest, { arm, test, value }) => ir.branch(arm, test, value, rest), unmatched)];
      }),
  };
}
