import type { Class, Member, Node } from '../../analysis/ir.ts';
import * as ir from '../../analysis/ir-builder.ts';
import type { Syntax } from '../../analysis/syntax.ts';
import type { Context } from './lower.ts';
import { lowerArguments } from './lower-calls.ts';
import { lombokMembers, type Property, recordMembers } from './lower-generated.ts';
import {
  annotationName,
  annotationsOn,
  lowerAnnotation,
  lowerAnnotations,
  lowerMethod,
  parametersOf,
} from './lower-methods.ts';
import { lowerClassName, lowerType } from './lower-types.ts';

export const TYPE_DECLARATIONS: ReadonlySet<string> = new Set(
  ['class', 'interface', 'enum', 'record', 'annotation_type'].map((kind) => `${kind}_declaration`),
);

/** Annotations that give a field its value. */
const INJECTS = /^(?:Value|(?:Query|Path|Form|Header|Cookie|Matrix)Param)$/;

interface DeclaredField extends Property {
  isStatic: boolean;
  initial: Syntax | undefined;
  injection: Syntax | undefined;
}

function fieldsIn({ names }: Context, node: Syntax): DeclaredField[] {
  const declarators = node.type === 'formal_parameter' ? [node] : node.fields('declarator');
  const modifiers = node.child('modifiers');
  return declarators.map((declarator) => {
    const name = declarator.field('name')?.text ?? '';
    const initial = declarator.field('value');
    return {
      start: declarator.start,
      end: declarator.end,
      name,
      field: names.variable(name),
      type: declarator.field('dimensions') ? undefined : lowerType(node.field('type')),
      isStatic: node.type === 'constant_declaration' || modifiers?.child('static') !== undefined,
      isRequired: modifiers?.child('final') !== undefined && !initial,
      annotations: annotationsOn(node).map(annotationName),
      // A field that starts as null is given its value elsewhere.
      initial: initial?.type === 'null_literal' ? undefined : initial,
      injection: annotationsOn(node).find((each) => INJECTS.test(annotationName(each))),
    };
  });
}

function fieldMember(context: Context, declared: DeclaredField): Member {
  const { start, end, field, type, isStatic, initial, injection } = declared;
  const value = injection ? lowerAnnotation(context, injection) : initial && context.lower(initial);
  return { start, end, name: field, type, value, perInstance: isStatic ? undefined : 'this' };
}

function otherMembers(context: Context, node: Syntax, owner: string): Member[] {
  const { start, end } = node;
  if (TYPE_DECLARATIONS.has(node.type)) {
    const value = lowerClass(context, node);
    return [{ start, end, name: value.name, value }];
  }
  switch (node.type) {
    case 'method_declaration':
    case 'constructor_declaration': {
      const value = lowerMethod(context, node);
      return [{ start, end, name: value.name, value }];
    }
    case 'static_initializer':
      return [{ start, end, name: `%${start}`, value: context.lower(node.first) }];
    case 'block':
      return [{ start, end, name: `%${start}`, value: context.lower(node), perInstance: 'this' }];
    case 'enum_constant': {
      const body = node.field('body');
      const type = body ? lowerAnonymousClass(context, body, ir.name(node, owner)) : ir.name(node, owner);
      const value = ir.call(node, type, lowerArguments(context, node), true);
      return [{ start, end, name: node.field('name')?.text ?? '', value }];
    }
    default:
      return [];
  }
}

/** An annotation that is a setting in itself runs once, as a call, so that its model sees it. */
function settingsOn(context: Context, declaration: Syntax): Member[] {
  return annotationsOn(declaration)
    .filter((annotation) => annotationName(annotation) === 'CrossOrigin')
    .map((each) => ({
      start: each.start,
      end: each.end,
      name: `%${each.start}`,
      value: lowerAnnotation(context, each),
    }));
}

function signatureOf({ name, value }: Member): string {
  return `${name} ${value?.op === 'closure' ? value.parameters.length : ''}`;
}

function generatedMembers(context: Context, type: Syntax, parts: Syntax[], fields: DeclaredField[]): Member[] {
  const properties = fields.filter(({ isStatic }) => !isStatic);
  if (type.type !== 'record_declaration') return lombokMembers(type, properties);
  const compact = parts.filter((part) => part.type === 'compact_constructor_declaration');
  const checks = compact.map((part) => context.lower(part.field('body')));
  return recordMembers(type, properties, checks);
}

function membersOf(context: Context, body: Syntax | undefined, type?: Syntax): Member[] {
  const owner = type?.field('name')?.text;
  const parts = (body?.children ?? []).flatMap((part) =>
    part.type === 'enum_body_declarations' ? part.children : [part],
  );
  return context.names.within(() => {
    const fields = [...(type ? parametersOf(type) : []), ...parts].flatMap((part) => fieldsIn(context, part));
    for (const each of fields) {
      context.names.declare(each.name, { type: each.type, holder: each.isStatic ? owner : undefined });
    }
    const written = [
      ...fields.map((each) => fieldMember(context, each)),
      ...parts.flatMap((part) => otherMembers(context, part, owner ?? '')),
      ...[...(type ? [type] : []), ...parts].flatMap((part) => settingsOn(context, part)),
    ];
    const taken = new Set(written.map(signatureOf));
    const generated = type ? generatedMembers(context, type, parts, fields) : [];
    return [...generated.filter((member) => !taken.has(signatureOf(member))), ...written];
  });
}

export function lowerAnonymousClass(context: Context, body: Syntax, base: Node): Class {
  const { start, end } = body;
  return { op: 'class', start, end, name: 'anonymous', bases: [base], members: membersOf(context, body) };
}

export function lowerClass(context: Context, node: Syntax): Class {
  const interfaces = (node.field('interfaces') ?? node.child('extends_interfaces'))?.first?.children ?? [];
  const bases = [node.field('superclass')?.first, ...interfaces].flatMap((base) => lowerClassName(base) ?? []);
  return {
    op: 'class',
    start: node.start,
    end: node.end,
    name: node.field('name')?.text ?? '',
    bases: node.type === 'enum_declaration' ? [...bases, ir.importOf(node, 'java.lang.Enum')] : bases,
    members: membersOf(context, node.field('body'), node),
    annotations: lowerAnnotations(context, node),
  };
}
