import { posix } from 'node:path';
import type { Module } from '../../analysis/ir.ts';
import type { Linker, Program, Target } from '../../analysis/semantics.ts';
import { libraryOf } from './import-paths.ts';

interface Package {
  name: string;
  members: Map<string, Target>;
}

export function isTestFile(path: string): boolean {
  return path.endsWith('_test.go');
}

export function importsOf({ body }: Module): string[] {
  return body.body.flatMap((node) => (node.op === 'assign' && node.value.op === 'import' ? [node.value.module] : []));
}

/** The packages of each folder. Tests come last, so that they hide nothing from the code that they test. */
function packagesOf({ modules }: Program): Map<string, Package[]> {
  const folders = new Map<string, Package[]>();
  const files = [...modules].toSorted(([a], [b]) => Number(isTestFile(a)) - Number(isTestFile(b)));
  for (const [path, { namespace = '', declares = [] }] of files) {
    const packages = folders.get(posix.dirname(path)) ?? [];
    let own = packages.find(({ name }) => name === namespace);
    if (!own) packages.push((own = { name: namespace, members: new Map() }));
    for (const name of declares) if (!own.members.has(name)) own.members.set(name, { path, name });
    folders.set(posix.dirname(path), packages);
  }
  return folders;
}

function moduleRoots({ manifests }: Program): { module: string; folder: string }[] {
  const roots = [...manifests].flatMap(([path, text]) => {
    const module = /^\s*module\s+"?([^\s"]+)/m.exec(text)?.[1];
    return module ? [{ module, folder: posix.dirname(path) }] : [];
  });
  return roots.toSorted((a, b) => b.module.length - a.module.length);
}

/** Resolves imports through each go.mod, and without one by the end of the import path. */
export function link(program: Program, isModelled: (library: string) => boolean): Linker {
  const folders = packagesOf(program);
  const roots = moduleRoots(program);

  const folderOf = (specifier: string, from: string): string | undefined => {
    if (specifier.startsWith('.')) return posix.join(posix.dirname(from), specifier);
    const fitting = roots.filter(({ module }) => `${specifier}/`.startsWith(`${module}/`));
    const encloses = ({ folder }: { folder: string }) => folder === '.' || from.startsWith(`${folder}/`);
    // Copies of one module can lie side by side.
    const root = fitting.find((each) => each.module === fitting[0]?.module && encloses(each)) ?? fitting[0];
    if (root) return posix.join(root.folder, `.${specifier.slice(root.module.length)}`);
    if (roots.some(encloses) || isModelled(libraryOf(specifier))) return undefined;
    const parts = specifier.split('/');
    const endings = parts.slice(0, Math.max(parts.length - 1, 0)).map((_, index) => parts.slice(index + 1).join('/'));
    const beside = endings.map((ending) => posix.join(from.split('/')[0] ?? '', ending));
    return [specifier, ...endings, ...beside].find((folder) => folders.has(folder));
  };
  const packageAt = (specifier: string, from: string) =>
    folders.get(folderOf(specifier, from) ?? '')?.find(({ name }) => name !== 'main');
  const targetOf = ({ members }: Package): Target => ({ member: (name) => members.get(name) });

  const files = new Map<string, { own: Package | undefined; imported: Package[] }>();
  const surroundings = (path: string) => {
    let found = files.get(path);
    if (!found) {
      const module = program.modules.get(path);
      const own = folders.get(posix.dirname(path))?.find(({ name }) => name === (module?.namespace ?? ''));
      const imported = (module ? importsOf(module) : []).flatMap((specifier) => packageAt(specifier, path) ?? []);
      files.set(path, (found = { own, imported }));
    }
    return found;
  };

  return {
    module(specifier, from) {
      const found = packageAt(specifier, from);
      return found ? targetOf(found) : { library: libraryOf(specifier) };
    },
    global(name, from) {
      const { own, imported } = surroundings(from);
      const member = own?.members.get(name);
      if (member) return member;
      // A package's name need not be its folder's.
      const renamed = imported.find((each) => each.name === name);
      return renamed ? targetOf(renamed) : isModelled(`builtin.${name}`) ? { library: `builtin.${name}` } : undefined;
    },
  };
}
