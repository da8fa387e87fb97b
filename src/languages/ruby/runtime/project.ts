import type * as Ir from '../../../analysis/ir.ts';
import type { Run } from '../../../analysis/solver/run.ts';

/** Gives each run its own value, made on first use. */
export function perRun<Data>(make: (run: Run) => Data): (run: Run) => Data {
  const values = new WeakMap<Run, { data: Data }>();
  return (run) => {
    const known = values.get(run) ?? { data: make(run) };
    values.set(run, known);
    return known.data;
  };
}

/** The version of a gem that the project locks or asks for, as major × 100 + minor. */
export const gemVersions = perRun(({ program }) => {
  const versions = new Map<string, number>();
  const lockfilesLast = [...program.manifests].toSorted(
    ([a], [b]) => Number(a.endsWith('.lock')) - Number(b.endsWith('.lock')),
  );
  for (const [, text] of lockfilesLast) {
    for (const [, name = '', major, minor] of text.matchAll(
      /^(?: {4}|\s*gem ['"])([\w-]+)(?: \(|['"], *['"][~>= ]*)(\d+)\.(\d+)/gm,
    )) {
      versions.set(name, Number(major) * 100 + Number(minor));
    }
  }
  return versions;
});

/** The name of the method that a node calls. */
export function calledName(node: Ir.Node | undefined): string | undefined {
  const callee = node?.op === 'call' ? node.callee : undefined;
  return callee?.op === 'field' && typeof callee.key === 'string' ? callee.key : undefined;
}
