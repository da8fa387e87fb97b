import type { Node } from './ir.ts';

type Slot = Node | string | undefined;

function slots(node: Node): Slot[] {
  switch (node.op) {
    case 'constant':
    case 'name':
    case 'import':
      return [];
    case 'field':
      return [node.object, node.key];
    case 'assign':
      return [node.target, node.value];
    case 'call':
      return [node.callee, ...node.args.map(({ value }) => value)];
    case 'template':
      return node.parts;
    case 'operator':
    case 'unknown':
      return node.operands;
    case 'collection':
      return node.entries.flatMap(({ key, value }) => [key, value]);
    case 'closure':
      return [...(node.annotations ?? []), ...node.parameters.map(({ fallback }) => fallback), node.body];
    case 'class':
      return [...(node.annotations ?? []), ...node.bases, ...node.members.map(({ value }) => value)];
    case 'typed':
    case 'jump':
      return [node.value];
    case 'block':
      return node.body;
    case 'branch':
      return [node.test, node.consequent, node.alternative];
    case 'loop':
      return [node.test, node.body];
    case 'try':
      return [node.body, ...node.handlers, node.cleanup];
  }
}

/** Visits every node in evaluation order, each with its ancestors, outermost first. */
export function walk(root: Node, visit: (node: Node, ancestors: readonly Node[]) => void): void {
  const ancestors: Node[] = [];
  const enter = (node: Node) => {
    visit(node, ancestors);
    ancestors.push(node);
    for (const slot of slots(node)) if (typeof slot === 'object') enter(slot);
    ancestors.pop();
  };
  enter(root);
}
