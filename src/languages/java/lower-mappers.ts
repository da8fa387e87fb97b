import type { Node, Parameter } from '../../analysis/ir.ts';
import * as ir from '../../analysis/ir-builder.ts';
import type { Syntax } from '../../analysis/syntax.ts';
import type { Context } from './lower.ts';
import { annotationName, annotationsOn } from './lower-methods.ts';

/** The model that runs a mapper's statement. It is given the statement's name, its text if known, and the arguments. */
export const MAPPER_METHOD = 'org.apache.ibatis.binding.MapperMethod.execute';

/** The name by which a statement knows a parameter: that of its `@Param`, or else its own. */
function boundName({ name, annotations = [] }: Parameter): string {
  const [given] = annotations.flatMap((each) => (each.op === 'call' ? each.args : []));
  return given?.value.op === 'constant' ? String(given.value.value) : name;
}

function isMapper(type: Syntax | undefined): boolean {
  if (type?.type !== 'interface_declaration') return false;
  return (
    /(?<!Row|Object|Exception)Mapper$/.test(type.field('name')?.text ?? '') ||
    annotationsOn(type).some((each) => annotationName(each) === 'Mapper')
  );
}

/** The body that MyBatis gives a method of a mapper interface. */
export function lowerMappedStatement({ lower }: Context, method: Syntax, parameters: Parameter[]): Node | undefined {
  const type = method.parent?.parent;
  const annotation = annotationsOn(method).find((each) =>
    /^(?:Select|Insert|Update|Delete)$/.test(annotationName(each)),
  );
  if (!annotation && !isMapper(type)) return undefined;
  const at = annotation ?? method;
  const literals = annotation?.findAll((node) => node.type === 'string_literal').map(lower) ?? [];
  const statement = ir.call(at, ir.importOf(at, MAPPER_METHOD), [
    { value: ir.constant(at, `${type?.field('name')?.text}.${method.field('name')?.text}`) },
    { value: ir.template(literals[0] ?? parameters[0] ?? at, literals) },
    ...parameters.map((parameter) => ({ name: boundName(parameter), value: ir.name(parameter, parameter.name) })),
  ]);
  return ir.jump(at, 'return', statement);
}
