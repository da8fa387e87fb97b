import { posix } from 'node:path';
import type { Program } from '../../analysis/semantics.ts';
import { foldersUpFrom, type Manifest, manifestsOf, recordIn, stringsIn } from './manifests.ts';

const MAX_EXTENDS = 8;
const BUILD_FOLDER = /^(?:\.\/)?(?:dist|build|lib|out)\/(?:(?:esm|cjs|src)\/)?/;

/** The targets of the patterns that a specifier matches, the longest pattern first. Each has at most one `*`. */
function mapped(patterns: unknown, specifier: string): string[] {
  return Object.entries(recordIn(patterns))
    .toSorted(([a], [b]) => b.length - a.length)
    .flatMap(([pattern, targets]) => {
      const [prefix = '', suffix] = pattern.split('*');
      if (suffix === undefined) return pattern === specifier ? stringsIn(targets) : [];
      if (!specifier.startsWith(prefix) || !specifier.endsWith(suffix)) return [];
      const middle = specifier.slice(prefix.length, specifier.length - suffix.length);
      return stringsIn(targets).map((target) => target.replace('*', () => middle));
    });
}

/** Where a package's entry points may be, relative to it. One that is built is looked for among the sources too. */
function entryPoints(manifest: Manifest, subpath: string): string[] {
  const exported = subpath === '.' ? (recordIn(manifest.exports)['.'] ?? manifest.exports) : undefined;
  const declared =
    subpath === '.'
      ? stringsIn([manifest.source, exported, manifest.module, manifest.main])
      : mapped(manifest.exports, subpath);
  return [...declared, subpath].flatMap((path) => [path, posix.join('src', path.replace(BUILD_FOLDER, ''))]);
}

/** For a specifier that is not relative, the paths that the project's manifests say it may stand for. */
export function aliasesOf(program: Program): (specifier: string, folder: string) => string[] {
  const manifests = manifestsOf(program);
  const packages = new Map<unknown, string>();
  for (const [path, { name }] of manifests) if (path.endsWith('package.json')) packages.set(name, path);

  /** A compiler option, with the folder of the file that sets it. */
  const option = (path: string, name: string, depth = MAX_EXTENDS): { value: unknown; folder: string } | undefined => {
    const config = manifests.get(path) ?? manifests.get(`${path}.json`);
    const folder = posix.dirname(path);
    const value = recordIn(config?.compilerOptions)[name];
    if (value !== undefined) return { value, folder };
    // A project's root file may only refer to the one that holds its options.
    const others = depth > 0 ? [...stringsIn(config?.extends).toReversed(), ...stringsIn(config?.references)] : [];
    return others.map((other) => option(posix.join(folder, other), name, depth >> 1)).find(Boolean);
  };

  const nearest = (folder: string, ...names: string[]) =>
    foldersUpFrom(folder)
      .flatMap((each) => names.map((name) => posix.join(each, name)))
      .find((path) => manifests.has(path));

  const byCompiler = (specifier: string, folder: string): string[] => {
    const config = nearest(folder, 'tsconfig.json', 'jsconfig.json', 'tsconfig.base.json');
    if (!config) return [];
    const [paths, baseUrl] = [option(config, 'paths'), option(config, 'baseUrl')];
    const base = baseUrl ? posix.join(baseUrl.folder, stringsIn(baseUrl.value)[0] ?? '.') : paths?.folder;
    const targets = [...mapped(paths?.value, specifier), ...(baseUrl ? [specifier] : [])];
    return targets.map((target) => posix.join(base ?? '.', target));
  };

  const byWorkspace = (specifier: string): string[] => {
    const [, name, rest = ''] = /^((?:@[^/]+\/)?[^/]+)(.*)/.exec(specifier) ?? [];
    const path = name === undefined ? undefined : packages.get(name);
    if (!path) return [];
    return entryPoints(manifests.get(path) ?? {}, `.${rest}`).map((entry) => posix.join(posix.dirname(path), entry));
  };

  const byOwnPackage = (specifier: string, folder: string): string[] => {
    const path = nearest(folder, 'package.json') ?? 'package.json';
    // Bundlers are configured in code, and nearly always with these aliases for the source folder.
    const [, usual] = /^(?:[@~#]\/|(?=.*\/))(.*)/.exec(specifier) ?? [];
    const targets = [...mapped(manifests.get(path)?.imports, specifier), ...(usual ? [`src/${usual}`, usual] : [])];
    return targets.map((target) => posix.join(posix.dirname(path), target));
  };

  return (specifier, folder) => [
    ...byCompiler(specifier, folder),
    ...byWorkspace(specifier),
    ...byOwnPackage(specifier, folder),
  ];
}
