import type { Class, Member, Node } from '../../analysis/ir.ts';
import * as ir from '../../analysis/ir-builder.ts';
import type { Syntax } from '../../analysis/syntax.ts';
import { groupBy } from '../../model/group-by.ts';
import type { Span } from '../../model/span.ts';
import { packageNameOf } from './import-paths.ts';
import { intrinsic, intrinsicName } from './intrinsics.ts';
import { stringValue } from './literals.ts';
import type { Lower } from './lower.ts';
import { declaredIn, lowerFunction } from './lower-functions.ts';
import { elementType, lowerType, typeName } from './lower-types.ts';

const MAX_TYPE_LENGTH = 40;
const TYPE_DECLARATIONS = /^type_(?:spec|alias)$/;

function classOf({ start, end }: Span, name: string, bases: Node[], members: Member[]): Class {
  return { op: 'class', start, end, name, bases, members };
}

function methodOf(lower: Lower, node: Syntax): Member {
  const value = lowerFunction(lower, node);
  return { start: node.start, end: node.end, name: value.name, value };
}

/** Methods can be in any file of their type's package. */
export function lowerMethods(lower: Lower, methods: readonly Syntax[]): Node[] {
  const byType = groupBy(methods, (method) => typeName(declaredIn(method.field('receiver'))[0]?.type));
  return Array.from(byType, ([name, own]) => {
    const members = own.map((method) => methodOf(lower, method));
    const at = { start: own[0]?.start ?? 0, end: own.at(-1)?.end ?? 0 };
    return { ...classOf(at, name, [], members), reopens: ir.name(at, name) };
  });
}

function declaredName({ parent }: Syntax): string {
  return (parent && TYPE_DECLARATIONS.test(parent.type) ? parent.field('name')?.text : undefined) ?? '';
}

/** A field's name, tag, type as written and type of elements: they decide what a request can put there. */
function annotationOf(name: string, field: Syntax): Node {
  const [tag, type] = [field.field('tag'), field.field('type')];
  const texts = [name, tag ? stringValue(tag) : '', type?.text.slice(0, MAX_TYPE_LENGTH) ?? ''];
  const element = elementType(type);
  return ir.list(field, [...texts.map((text) => ir.constant(field, text)), ...(element ? [element] : [])]);
}

function lowerImport(spec: Syntax): Node {
  const path = spec.field('path');
  const imported = ir.importOf(spec, path ? stringValue(path) : '');
  const name = spec.field('name')?.text ?? packageNameOf(imported.module);
  if (name === '.') return ir.operator(spec, 'include', imported);
  return ir.declare(spec, name === '_' ? `%${imported.module}` : name, imported, 'lazy');
}

export function declarations(lower: Lower): ir.Lowerings {
  const struct = (node: Syntax): Node => {
    const bases: Node[] = [];
    const annotations: Node[] = [];
    const members = (node.first?.children ?? []).flatMap((field) => {
      const written = field.field('type');
      const type = written?.type === 'struct_type' ? lower(written) : lowerType(written);
      const names = field.fields('name').flatMap(({ named, text }) => (named ? [text] : []));
      if (names.length === 0 && type) bases.push(type);
      if (names.length === 0) names.push(typeName(written));
      annotations.push(...names.map((name) => annotationOf(name, field)));
      return names.map((name) => ({ start: field.start, end: field.end, name, type, perInstance: '%' }));
    });
    return { ...classOf(node, declaredName(node), bases, members), annotations };
  };

  const contract = (node: Syntax): Node => {
    const methods = node.children.filter(({ type }) => type === 'method_elem');
    const bases = node.children.flatMap((each) => (each.children.length === 1 ? (lowerType(each) ?? []) : []));
    const members = methods.map((method) => methodOf(lower, method));
    return intrinsic(node, 'interface', classOf(node, declaredName(node), bases, members));
  };

  const typeDeclaration = (node: Syntax): Node => {
    const declared = node.children.map((spec) => {
      const type = spec.field('type');
      const value = /^(?:string|any|error)$/.test(type?.text ?? '') ? intrinsicName(spec, 'plain') : lower(type);
      return ir.declare(spec, spec.field('name')?.text ?? '', value, 'lazy');
    });
    return ir.block(node, declared);
  };

  return {
    import_declaration: (node) => ir.block(node, (node.child('import_spec_list') ?? node).children.map(lowerImport)),
    type_declaration: typeDeclaration,
    struct_type: struct,
    interface_type: contract,
  };
}
