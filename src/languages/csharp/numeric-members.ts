import type { Class, Module, Node } from '../../analysis/ir.ts';
import { NUMBER_TYPE, nameOfType } from './lower-types.ts';

function classesIn(nodes: readonly (Node | undefined)[]): Class[] {
  return nodes.flatMap((node) => {
    if (node?.op === 'assign') return classesIn([node.value]);
    return node?.op === 'class' ? [node, ...classesIn(node.members.map(({ value }) => value))] : [];
  });
}

/** Properties of library types that hold text, whatever a program's own properties of these names hold. */
const ALSO_TEXT = /^(?:Value|Key|Text|Name|Path|Query|Body|Content|Data|Message|Result|Host|Item\d)$/;

/** The properties that are numbers or enumerations in every class that has them. `var` hides which class is meant. */
export function numericMembers(modules: Iterable<Module>): Set<string> {
  const classes = [...modules].flatMap(({ body }) => classesIn(body.body));
  const enumerations = classes.filter(({ bases }) => nameOfType(bases[0]) === 'System.Enum').map(({ name }) => name);
  const numericTypes = new Set([NUMBER_TYPE, ...enumerations]);
  const properties = classes.flatMap(({ members }) => members.filter(({ perInstance }) => perInstance));
  const numeric = new Set(properties.map(({ name }) => name).filter((name) => !ALSO_TEXT.test(name)));
  for (const { name, type } of properties) if (!numericTypes.has(nameOfType(type))) numeric.delete(name);
  return numeric;
}
