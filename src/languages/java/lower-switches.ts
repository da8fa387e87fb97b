import type { Node } from '../../analysis/ir.ts';
import * as ir from '../../analysis/ir-builder.ts';
import type { Syntax } from '../../analysis/syntax.ts';
import type { Context } from './lower.ts';
import { lowerPattern } from './lower-expressions.ts';

/** Holds the value of the innermost `switch`. */
const RESULT = '%result';

export function switches(context: Context): ir.Lowerings {
  const { lower } = context;
  const yielded = (at: Syntax, value: Node) =>
    ir.block(at, [ir.assign(at, ir.name(at, RESULT), value), ir.jump(at, 'break')]);

  const testsOf = (label: Syntax, subject: Node): Node[] => {
    if (/\bdefault$/.test(label.text)) return [];
    const pattern = label.child('pattern');
    if (!pattern) return label.children.map((value) => ir.operator(value, '==', subject, lower(value)));
    const guard = label.child('guard');
    const matches = lowerPattern(context, pattern, subject);
    return [guard ? ir.operator(label, 'and', matches, lower(guard.first)) : matches];
  };

  const casesOf = (group: Syntax, subject: Node): ir.SwitchCase[] => {
    const labels = group.children.filter(({ type }) => type === 'switch_label');
    const tests = labels.map((label) => testsOf(label, subject));
    const body = group.children.slice(labels.length).map(lower);
    const ended = group.type === 'switch_rule' ? body.map((node) => yielded(group, node)) : body;
    return tests.map((each, index) => ({ at: group, tests: each, body: index === tests.length - 1 ? ended : [] }));
  };

  return {
    yield_statement: (node) => yielded(node, lower(node.first)),
    switch_expression(node) {
      const lowered = ir.withTemporary(node, lower(node.field('condition')), (subject) => {
        const cases = (node.field('body')?.children ?? []).flatMap((group) => casesOf(group, subject));
        const result = ir.name(node, RESULT);
        return [ir.declare(node, RESULT, ir.constant(node, null)), ir.fallThroughSwitch(node, cases), result];
      });
      return { ...lowered, scoped: true };
    },
  };
}
