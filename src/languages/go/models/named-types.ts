import type { Closure } from '../../../analysis/ir.ts';
import type { Program } from '../../../analysis/semantics.ts';
import type { Run } from '../../../analysis/solver/run.ts';
import { hasRole, type Thing, type Value } from '../../../analysis/solver/values.ts';

// A value of a named string, slice, map or function type is the plain value, so its methods are found by name.

/** Libraries' types have these too. */
const COMMON = /^(?:String|Error|Len|Get|Set|Add|Scan|Value|Read|Write|Close|Text|Bytes|(?:Un)?[mM]arshal\w+)$/;
const indexes = new WeakMap<Program, Map<string, Closure | undefined>>();

/** The methods whose name no other method of the program has. */
function uniqueMethods(program: Program): Map<string, Closure | undefined> {
  let index = indexes.get(program);
  if (index) return index;
  indexes.set(program, (index = new Map<string, Closure | undefined>()));
  for (const { body } of program.modules.values()) {
    for (const { name, value } of body.body.flatMap((node) => (node.op === 'class' ? node.members : []))) {
      if (value?.op === 'closure' && !COMMON.test(name)) index.set(name, index.has(name) ? undefined : value);
    }
  }
  return index;
}

export function methodOfNamedType(run: Run, receiver: Value, name: string): Thing | undefined {
  const isPlain = hasRole(receiver, 'list') || hasRole(receiver, 'map') || hasRole(receiver, 'function');
  const node = isPlain || receiver.taint ? uniqueMethods(run.program).get(name) : undefined;
  const method = node && run.functions.get(node);
  const type = method?.code?.holder?.code?.node;
  // A struct's class is that of its declaration. Any other type has only the class that adds its methods.
  return type?.op === 'class' && type.reopens ? method : undefined;
}
