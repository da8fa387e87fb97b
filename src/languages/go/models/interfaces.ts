import { posix } from 'node:path';
import type { Member } from '../../../analysis/ir.ts';
import type { LibraryCall } from '../../../analysis/library/model.ts';
import { valueAt } from '../../../analysis/library/operands.ts';
import type { Program } from '../../../analysis/semantics.ts';
import { resolveTarget } from '../../../analysis/solver/modules.ts';
import type { Run } from '../../../analysis/solver/run.ts';
import { hasRole, type Thing, type Value } from '../../../analysis/solver/values.ts';
import { isTestFile } from '../link.ts';

interface MethodSet {
  name: string;
  /** A file of the type's package. */
  path: string;
  methods: Set<string>;
}

const STAND_IN = /mock|fake|stub|dummy|noop/i;
/** With more types than this behind it, an interface says nothing about what a call does. */
const MAX_IMPLEMENTERS = 12;
const indexes = new WeakMap<Program, Map<string, MethodSet[]>>();

function signatureOf({ name, value }: Member): string {
  return `${name}/${value?.op === 'closure' ? value.parameters.length : ''}`;
}

function indexOf(program: Program): Map<string, MethodSet[]> {
  const known = indexes.get(program);
  if (known) return known;
  const types = new Map<string, MethodSet>();
  const bySignature = new Map<string, MethodSet[]>();
  for (const [path, { body }] of program.modules) {
    for (const node of isTestFile(path) ? [] : body.body) {
      if (node.op !== 'class' || STAND_IN.test(`${path} ${node.name}`)) continue;
      const key = `${posix.dirname(path)} ${node.name}`;
      const type = types.get(key) ?? { name: node.name, path, methods: new Set() };
      types.set(key, type);
      for (const signature of node.members.map(signatureOf)) {
        type.methods.add(signature);
        const holders = bySignature.get(signature) ?? [];
        holders.push(type);
        bySignature.set(signature, holders);
      }
    }
  }
  indexes.set(program, bySignature);
  return bySignature;
}

function methodsOf(contract: Thing): string[] {
  const node = contract.code?.node;
  return node?.op === 'class' ? node.members.filter(({ value }) => value).map(signatureOf) : [];
}

function implementersOf(run: Run, methods: readonly string[]): Thing[] {
  const index = indexOf(run.program);
  const [rarest = []] = methods.map((method) => index.get(method) ?? []).toSorted((a, b) => a.length - b.length);
  const fitting = rarest.filter((type) => methods.every((method) => type.methods.has(method)));
  return (fitting.length > MAX_IMPLEMENTERS ? [] : fitting).flatMap(({ name, path }) => {
    const target = run.linker.global(name, path);
    const type = target && resolveTarget(run, target);
    return hasRole(type, 'class') ? [type] : [];
  });
}

/**
 * What an interface stands for: the one type that has its methods, or a class of abstract methods with each such type
 * under it, or else a type that it embeds.
 */
export function declareInterface(call: LibraryCall): Value | undefined {
  const { run } = call;
  const contract = valueAt(call, 0);
  if (!hasRole(contract, 'class')) return undefined;
  const bases = contract.parents ?? [];
  const implementers = implementersOf(run, methodsOf(contract));
  if (implementers.length === 1) return implementers[0];
  if (implementers.length > 1) run.subclasses.set(contract, implementers);
  const hasBehaviour = implementers.length > 1 || bases.some((base) => hasRole(base, 'class'));
  return hasBehaviour ? contract : bases.find((base) => base.kind === 'thing' && base.api?.members.size);
}
