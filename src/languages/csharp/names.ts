import type { Field, Name } from '../../analysis/ir.ts';
import * as ir from '../../analysis/ir-builder.ts';
import type { Syntax } from '../../analysis/syntax.ts';

/** An `out` or `ref` argument is passed as a map that holds the variable's value under this key. */
export const REFERENT = '%referent';

export interface Variable {
  type: Syntax | undefined;
  isReference?: boolean;
}

/** The variables and members that are in scope while a file is lowered. */
export interface Names {
  declare(name: string, variable: Variable): void;
  find(name: string): Variable | undefined;
  reference(identifier: Syntax): Name | Field;
  /** Runs `body` and then forgets what it declared. */
  within<Result>(body: () => Result): Result;
}

export function nameOf(identifier: Syntax | undefined): string {
  return (identifier?.type === 'generic_name' ? identifier.first : identifier)?.text.replace('@', '') ?? '';
}

export function newNames(): Names {
  const scopes = [new Map<string, Variable>()];
  const find = (name: string) => scopes.findLast((scope) => scope.has(name))?.get(name);
  return {
    find,
    declare: (name, variable) => void scopes.at(-1)?.set(name, variable),
    reference(identifier) {
      const name = ir.name(identifier, nameOf(identifier));
      return find(name.name)?.isReference ? ir.field(identifier, name, REFERENT) : name;
    },
    within(body) {
      scopes.push(new Map());
      const result = body();
      scopes.pop();
      return result;
    },
  };
}

const KEYWORD_VALUES = new Set(['this', 'base']);

/** A node's named children, with the keywords that are expressions. */
export function operandsOf(node: Syntax | undefined): Syntax[] {
  return node?.all.filter(({ named, type }) => named || KEYWORD_VALUES.has(type)) ?? [];
}

/** What follows the `=` of a declarator, parameter or property. */
export function initialValueOf(node: Syntax): Syntax | undefined {
  const position = node.all.findIndex(({ type }) => type === '=');
  return position < 0 ? undefined : node.all[position + 1];
}

export function hasModifier(node: Syntax, ...modifiers: string[]): boolean {
  return node.all.some((child) => child.type === 'modifier' && modifiers.includes(child.text));
}

/** A node's children, with those of every `#if` branch among them and without other directives. */
export function declarationsIn(node: Syntax | undefined): Syntax[] {
  return (node?.children ?? []).flatMap((child) => {
    if (/^preproc_(?:if|elif|else)$/.test(child.type)) return declarationsIn(child);
    return child.type.startsWith('preproc_') || child.role === 'condition' ? [] : [child];
  });
}
