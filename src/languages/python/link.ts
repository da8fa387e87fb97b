import { posix } from 'node:path';
import type { Linker, Program, Target } from '../../analysis/semantics.ts';

function ancestorsOf(path: string): string[] {
  const folder = posix.dirname(path);
  return folder === '.' ? [folder] : [folder, ...ancestorsOf(folder)];
}

/** Resolves imports as Python would if any folder that is not itself a package could be on its path. */
export function link({ modules }: Program, isModelled: (library: string) => boolean): Linker {
  const folders = new Set([...modules.keys()].flatMap(ancestorsOf));
  const isPackage = (folder: string) => modules.has(posix.join(folder, '__init__.py'));
  const rootsByPackage = new Map<string, string>();
  for (const folder of folders) {
    const root = posix.dirname(folder);
    if (isPackage(folder) && !isPackage(root)) rootsByPackage.set(posix.basename(folder), root);
  }

  const targets = new Map<string, Target | undefined>();
  const targetAt = (base: string): Target | undefined => {
    if (!targets.has(base)) {
      const member = (name: string) => targetAt(posix.join(base, name));
      if (isPackage(base)) targets.set(base, { path: posix.join(base, '__init__.py'), member });
      else if (modules.has(`${base}.py`)) targets.set(base, { path: `${base}.py` });
      else targets.set(base, folders.has(base) ? { member } : undefined);
    }
    return targets.get(base);
  };

  const absolute = (specifier: string, from: string): Target | undefined => {
    const [top = ''] = specifier.split('.');
    const ancestors = ancestorsOf(from);
    const isLibrary = isModelled(top);
    const guesses = isLibrary ? [] : [rootsByPackage.get(top) ?? 'src', ...ancestors];
    for (const root of [...ancestors.filter((folder) => !isPackage(folder)), ...guesses]) {
      const owner = targetAt(posix.join(root, top));
      if (!owner || owner.path === from || (isLibrary && !owner.path)) continue;
      const target = targetAt(posix.join(root, ...specifier.split('.')));
      if (target) return target;
    }
    return undefined;
  };

  const builtins = new Map<string, Target>();
  return {
    module(specifier, from) {
      const dots = /^\.*/.exec(specifier)?.[0].length ?? 0;
      if (dots === 0) return absolute(specifier, from) ?? { library: specifier };
      const up = Array.from({ length: dots - 1 }, () => '..');
      return targetAt(posix.join(posix.dirname(from), ...up, ...specifier.slice(dots).split('.'))) ?? {};
    },
    global(name) {
      if (!builtins.has(name)) builtins.set(name, { library: `builtins.${name}` });
      return builtins.get(name);
    },
  };
}
