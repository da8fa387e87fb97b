import type { Field, Name, Node } from '../../analysis/ir.ts';
import * as ir from '../../analysis/ir-builder.ts';
import type { Syntax } from '../../analysis/syntax.ts';

interface Variable {
  type: Node | undefined;
  /** The class of a static field. */
  holder?: string | undefined;
}

/** What a file's variables are called in the IR, and what they are declared to be. */
export interface Names {
  /** Java keeps variables and methods apart and the IR does not, so a variable gives way to a method of its name. */
  variable(name: string): string;
  /** The same for a name after a dot, which may belong to a class in another file. */
  field(name: string): string;
  declare(name: string, variable: Variable): void;
  typeOf(name: string): Node | undefined;
  reference(identifier: Syntax): Name | Field;
  /** Runs `body` and then forgets what it declared. */
  within<Result>(body: () => Result): Result;
}

function methodNamed(node: Syntax): Syntax[] {
  switch (node.type) {
    case 'method_declaration':
      return node.fields('name');
    case 'method_invocation':
      return node.field('object') ? [] : node.fields('name');
    default:
      return [];
  }
}

function fieldsNamed(node: Syntax): Syntax[] {
  if (node.type === 'field_declaration') return node.fields('declarator').flatMap((each) => each.fields('name'));
  return (node.field('parameters')?.children ?? []).flatMap((each) => each.fields('name'));
}

const DECLARES_FIELDS = new Set(['field_declaration', 'record_declaration']);

export function namesOf(root: Syntax): Names {
  const nodes = root.findAll(({ type }) => type.startsWith('method_') || DECLARES_FIELDS.has(type));
  const methods = new Set(nodes.flatMap(methodNamed).map(({ text }) => text));
  const fields = new Set<string>();
  const hasBuilder = root.source.includes('Builder') && root.source.includes('lombok');
  for (const node of nodes.filter(({ type }) => DECLARES_FIELDS.has(type))) {
    for (const { text } of fieldsNamed(node)) {
      fields.add(text);
      const hasMethod = node.type === 'record_declaration' || (hasBuilder && !node.child('modifiers')?.child('static'));
      if (hasMethod) methods.add(text);
    }
  }

  const scopes = [new Map<string, Variable>()];
  const find = (name: string) => scopes.findLast((scope) => scope.has(name))?.get(name);
  const variable = (name: string) => (methods.has(name) ? `${name}_` : name);
  return {
    variable,
    field: (name) => (fields.has(name) ? variable(name) : name),
    declare: (name, declared) => void scopes.at(-1)?.set(name, declared),
    typeOf: (name) => find(name)?.type,
    reference(identifier) {
      const { text } = identifier;
      const holder = find(text)?.holder;
      return holder
        ? ir.field(identifier, ir.name(identifier, holder), variable(text))
        : ir.name(identifier, variable(text));
    },
    within(body) {
      scopes.push(new Map());
      const result = body();
      scopes.pop();
      return result;
    },
  };
}
