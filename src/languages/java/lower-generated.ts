import type { Closure, Member, Node } from '../../analysis/ir.ts';
import * as ir from '../../analysis/ir-builder.ts';
import type { Syntax } from '../../analysis/syntax.ts';
import type { Span } from '../../model/span.ts';
import { annotationName, annotationsOn, CONSTRUCTOR } from './lower-methods.ts';

// Code that the compiler or Lombok writes for a class.

export interface Property extends Span {
  /** As it is written. Methods are named after this. */
  name: string;
  /** Its name in the IR. */
  field: string;
  type: Node | undefined;
  isRequired: boolean;
  annotations: string[];
}

const LOGGERS: Record<string, string> = {
  Slf4j: 'org.slf4j.Logger',
  Log4j2: 'org.apache.logging.log4j.Logger',
  Log4j: 'org.apache.log4j.Logger',
  CommonsLog: 'org.apache.commons.logging.Log',
  Log: 'java.util.logging.Logger',
};

function method({ start, end }: Span, name: string, given: readonly Property[], body: Node[]): Member {
  const parameters = given.map((each) => ({ start: each.start, end: each.end, name: each.field, type: each.type }));
  const value: Closure = { op: 'closure', start, end, name, parameters, receiver: 'this' };
  return { start, end, name, value: { ...value, body: ir.block(value, body) } };
}

const self = (at: Span) => ir.name(at, 'this');
const fieldOf = (property: Property) => ir.field(property, self(property), property.field);
const keep = (property: Property) => ir.assign(property, fieldOf(property), ir.name(property, property.field));

function getter(property: Property, name: string): Member {
  return method(property, name, [], [ir.jump(property, 'return', fieldOf(property))]);
}

function setter(property: Property, name: string): Member {
  return method(property, name, [property], [keep(property), ir.jump(property, 'return', self(property))]);
}

/** A record's accessors and its constructor, which runs `checks` first. */
export function recordMembers(at: Span, components: readonly Property[], checks: Node[]): Member[] {
  const constructor = method(at, CONSTRUCTOR, components, [...checks, ...components.map(keep)]);
  return [constructor, ...components.map((component) => getter(component, component.name))];
}

/** The object that is being built stands in for its own builder. */
function builderMembers(type: Syntax, properties: readonly Property[]): Member[] {
  const blank = ir.call(type, ir.name(type, type.field('name')?.text ?? ''), [], true);
  return [
    method(type, 'builder', [], [ir.jump(type, 'return', blank)]),
    method(type, 'build', [], [ir.jump(type, 'return', self(type))]),
    ...properties.map((property) => setter(property, property.name)),
  ];
}

export function lombokMembers(type: Syntax, properties: readonly Property[]): Member[] {
  if (!type.source.includes('lombok')) return [];
  const onClass = annotationsOn(type).map(annotationName);
  const has = (pattern: RegExp, own: readonly string[] = []) => [...onClass, ...own].some((name) => pattern.test(name));
  const members = properties.flatMap((property) => {
    const suffix = property.name.charAt(0).toUpperCase() + property.name.slice(1);
    return [
      ...(has(/^(?:Data|Getter)$/, property.annotations) || has(/^Value$/) ? [getter(property, `get${suffix}`)] : []),
      ...(has(/^(?:Data|Setter)$/, property.annotations) ? [setter(property, `set${suffix}`)] : []),
    ];
  });
  const constructor = (given: readonly Property[]) => members.push(method(type, CONSTRUCTOR, given, given.map(keep)));
  if (has(/^NoArgsConstructor$/)) constructor([]);
  if (has(/^(?:RequiredArgsConstructor|Data)$/)) constructor(properties.filter(({ isRequired }) => isRequired));
  if (has(/^(?:AllArgsConstructor|Value)$/)) constructor(properties);
  if (has(/^(?:Super)?Builder$/)) members.push(...builderMembers(type, properties));
  const [logger] = onClass.flatMap((name) => (Object.hasOwn(LOGGERS, name) ? (LOGGERS[name] ?? []) : []));
  if (logger) members.push({ start: type.start, end: type.end, name: 'log', type: ir.importOf(type, logger) });
  return members;
}
