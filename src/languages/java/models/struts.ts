import type { Closure } from '../../../analysis/ir.ts';
import { walk } from '../../../analysis/ir-walk.ts';
import type { EntryRule, FunctionView } from '../../../analysis/library/model.ts';
import { lastName } from '../../../analysis/library/settings/surroundings.ts';
import type { Program } from '../../../analysis/semantics.ts';
import { callMethod } from '../../../analysis/solver/calls.ts';
import { entriesOf } from '../../../analysis/solver/containers.ts';
import { readSource } from '../../../analysis/solver/members.ts';
import { hasRole, type Thing, unknownWith, type Value } from '../../../analysis/solver/values.ts';
import { isTextType } from '../lower-types.ts';

const ACTION_BASE = /^(?:ActionSupport|Action|ModelDriven)$/;
/** What the container injects, or the upload interceptor fills in. */
const NOT_FROM_REQUEST =
  /(?:Service|Manager|Dao|DAO|Repository|Factory|Request|Response|Session|Context|Source|Template)$|^File$/;

/** A class and those that it extends, as far as the project has them. */
function classesOf(type: Value | undefined): Thing[] {
  return hasRole(type, 'class') ? [type, ...(type.parents ?? []).flatMap(classesOf)] : [];
}

function extendsAction({ code }: Thing): boolean {
  return code?.node.op === 'class' && code.node.bases.some((base) => base.op === 'name' && ACTION_BASE.test(base.name));
}

function isBoundSetter({ name, parameters: [only, ...others] }: Closure): boolean {
  if (!/^set[A-Z]/.test(name) || !only || others.length > 0) return false;
  return isTextType(only.type) || (only.type?.op === 'name' && !NOT_FROM_REQUEST.test(only.type.name));
}

const injectedByProgram = new WeakMap<Program, Set<string>>();

/** The setters that the project's own interceptors call, with objects that they have looked up. */
function injectedSetters(program: Program): Set<string> {
  const known = injectedByProgram.get(program);
  if (known) return known;
  const names = new Set<string>();
  for (const [path, { body }] of program.modules) {
    if (!path.endsWith('Interceptor.java')) continue;
    walk(body, (node) => {
      if (node.op === 'call') names.add(lastName(node.callee));
    });
  }
  injectedByProgram.set(program, names);
  return names;
}

function isActionMethod({ node }: FunctionView): boolean {
  return node.parameters.length === 0 && isTextType(node.returns) && !/^(?:get|is|to)[A-Z]/.test(node.name);
}

/** Struts 1 passes a form. Struts 2 calls the action's setters with the request's parameters, and then a method. */
export const strutsAction: EntryRule = (view) => {
  const { run, node } = view;
  const form = node.parameters[1]?.type;
  if (form?.op === 'name' && form.name === 'ActionForm') return { parameters: [undefined, { source: 'data' }] };
  const classes = isActionMethod(view) ? classesOf(view.owner()?.value) : [];
  if (!classes.some(extendsAction)) return undefined;
  const injected = injectedSetters(run.program);
  const setters = classes.flatMap(entriesOf).flatMap(([name, method]) => {
    const code = method.kind === 'thing' && !injected.has(name) ? method.code : undefined;
    return code?.node.op === 'closure' && isBoundSetter(code.node) ? [{ setter: code.node, scope: code.scope }] : [];
  });
  return {
    parameters: [],
    prepare(self) {
      const { scope: outer } = run;
      for (const { setter, scope } of setters) {
        // A flow starts at the setter's parameter, which may be in the file of a base class.
        const [at = setter] = setter.parameters;
        run.scope = scope;
        const value = unknownWith(readSource(run, 'text', at, `parameter(${setter.name.slice('set'.length)})`));
        callMethod(run, { value: self, at }, setter.name, { args: [{ value, at }], at });
      }
      run.scope = outer;
    },
  };
};
