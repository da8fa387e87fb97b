import { posix } from 'node:path';
import { parse } from 'jsonc-parser';
import type { Program } from '../../analysis/semantics.ts';

export type Manifest = Readonly<Record<string, unknown>>;

export function recordIn(value: unknown): Manifest {
  return typeof value === 'object' && value !== null ? (value as Manifest) : {};
}

/** Every string in a value, however it is nested in lists and conditions. */
export function stringsIn(value: unknown): string[] {
  return typeof value === 'string' ? [value] : Object.values(recordIn(value)).flatMap(stringsIn);
}

const parsed = new WeakMap<Program['manifests'], Map<string, Manifest>>();

/** The project's `package.json` and `tsconfig.json` files by path, each as far as it parses. */
export function manifestsOf({ manifests }: Program): ReadonlyMap<string, Manifest> {
  const known =
    parsed.get(manifests) ??
    new Map([...manifests].flatMap(([path, text]) => (path.endsWith('.json') ? [[path, recordIn(parse(text))]] : [])));
  parsed.set(manifests, known);
  return known;
}

/** A folder and those above it, nearest first. */
export function foldersUpFrom(folder: string): string[] {
  const parent = posix.dirname(folder);
  return parent === folder ? [folder] : [folder, ...foldersUpFrom(parent)];
}

/** The range of versions that the nearest `package.json` to name a package asks for. */
export function declaredRange(program: Program, from: string, name: string): string | undefined {
  for (const folder of foldersUpFrom(posix.dirname(from))) {
    const manifest = manifestsOf(program).get(posix.join(folder, 'package.json'));
    const range = recordIn(manifest?.dependencies)[name] ?? recordIn(manifest?.devDependencies)[name];
    if (typeof range === 'string') return range;
  }
  return undefined;
}

/** Whether a file's package asks for a version of a library from before `fixed`. */
export function declaresOlder(program: Program, from: string, name: string, fixed: string): boolean {
  const lowest = /^[\^~=v]*(\d[\d.]*)/.exec(declaredRange(program, from, name) ?? '')?.[1];
  return lowest !== undefined && lowest.localeCompare(fixed, 'en', { numeric: true }) < 0;
}
