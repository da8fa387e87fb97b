import { posix } from 'node:path';
import type { Linker, Program, Target } from '../../analysis/semantics.ts';

const ENDINGS = ['.ts', '.tsx', '.js', '.jsx', '.mjs', '.cjs', '.mts', '.cts'];

/** Resolves imports as Node.js and bundlers do, with the usual aliases for a package's own source folder. */
export function link({ modules, manifests }: Program, isModelled: (library: string) => boolean): Linker {
  const fileAt = (base: string): string | undefined => {
    if (modules.has(base)) return base;
    const stems = [base, base.replace(/\.[cm]?jsx?$/, ''), posix.join(base, 'index')];
    return stems.flatMap((stem) => ENDINGS.map((ending) => stem + ending)).find((path) => modules.has(path));
  };
  const packageOf = (folder: string): string =>
    folder === '.' || manifests.has(posix.join(folder, 'package.json')) ? folder : packageOf(posix.dirname(folder));

  const resolve = (specifier: string, folder: string): Target => {
    if (specifier.startsWith('.')) return { path: fileAt(posix.join(folder, specifier)) };
    const library = specifier === 'node:sqlite' ? specifier : specifier.replace(/^node:/, '');
    const aliased = /^(?:[@~#]\/)?(.*\/.*)|^[@~#]\/(.*)/.exec(specifier);
    if (!aliased || isModelled(library)) return { library };
    const root = packageOf(folder);
    const rest = aliased[1] ?? aliased[2] ?? '';
    const path = fileAt(posix.join(root, 'src', rest)) ?? fileAt(posix.join(root, rest));
    return path ? { path } : { library };
  };

  const globals = new Map<string, Target>();
  return {
    module: (specifier, from) => resolve(specifier, posix.dirname(from)),
    global(name) {
      if (!globals.has(name)) globals.set(name, { library: name === 'globalThis' ? name : `globalThis.${name}` });
      return globals.get(name);
    },
  };
}
