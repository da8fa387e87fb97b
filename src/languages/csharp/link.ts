import type { Module } from '../../analysis/ir.ts';
import type { Linker, Program, Target } from '../../analysis/semantics.ts';
import { controlsIn } from './markup.ts';
import { numericMembers } from './numeric-members.ts';
import { IMPLICIT_USINGS, projectOf, usingsOf } from './project.ts';

/** How the names in one file resolve. */
interface Surroundings {
  /** Its own types and namespaces, innermost first, and then the namespaces that it opens. Each ends in a dot. */
  prefixes: string[];
  aliases: Map<string, string>;
  controls: Map<string, string>;
  found: Map<string, Target | undefined>;
}

function directivesOf(module: Module | undefined, kind: 'using' | 'global'): string[] {
  return (module?.body.body ?? []).flatMap((node) =>
    node.op === 'import' && node.module.startsWith(`${kind} `) ? node.module.slice(kind.length + 1) : [],
  );
}

function enclosingNames(name: string): string[] {
  return name.split('.').map((_, index, segments) => segments.slice(0, segments.length - index).join('.'));
}

/** Of two projects that declare one name, the one that shares more folders with the file. */
function nearest(paths: readonly string[], from: string): string | undefined {
  for (let folder = from; folder.includes('/'); ) {
    folder = folder.slice(0, folder.lastIndexOf('/'));
    const found = paths.find((path) => path.startsWith(`${folder}/`));
    if (found) return found;
  }
  return paths[0];
}

export function link({ modules, manifests }: Program, isModelled: (library: string) => boolean): Linker {
  const types = new Map<string, string[]>();
  const namespaces = new Set<string>();
  // Shortest first, so that `Page.cs` and not `Page.designer.cs` is the part of a class that the others add to.
  for (const path of [...modules.keys()].toSorted((a, b) => a.length - b.length)) {
    for (const name of modules.get(path)?.declares ?? []) {
      types.set(name, [...(types.get(name) ?? []), path]);
      for (const outer of enclosingNames(name).slice(1)) namespaces.add(outer);
    }
  }
  const shared = [...modules.values()].flatMap((module) => directivesOf(module, 'global'));

  const files = new Map<string, Surroundings>();
  const surroundingsOf = (path: string): Surroundings => {
    const known = files.get(path);
    if (known) return known;
    const module = modules.get(path);
    const directives = [...directivesOf(module, 'using'), ...usingsOf(projectOf(manifests, path)), ...shared];
    const own = (module?.declares ?? []).flatMap(enclosingNames);
    const opened = [...directives.filter((each) => !each.includes('=')), ...IMPLICIT_USINGS];
    const aliases = directives.map((each) => each.split('=')).filter((parts) => parts.length === 2);
    const made = {
      prefixes: [...new Set([...own.map((name) => `${name}.`), '', ...opened.map((name) => `${name}.`)])],
      aliases: new Map(aliases.map(([alias = '', target = '']) => [alias, target])),
      controls: controlsIn(manifests.get(path.replace(/\.cs$/, '')) ?? ''),
      found: new Map(),
    };
    files.set(path, made);
    return made;
  };

  const qualified = (name: string, from: string): Target | undefined => {
    const path = nearest(types.get(name) ?? [], from);
    if (path !== undefined) return { path, name };
    const library = isModelled(name) ? name : undefined;
    if (namespaces.has(name)) return { library, member: (inner) => qualified(`${name}.${inner}`, from) };
    return library === undefined ? undefined : { library };
  };

  const visible = (name: string, from: string): Target | undefined => {
    const { prefixes, aliases, controls } = surroundingsOf(from);
    const control = controls.get(name);
    if (control) return { library: control };
    const spelled = name.replace(/^[^.]+/, (first) => aliases.get(first) ?? first);
    const targets = prefixes.flatMap((prefix) => qualified(prefix + spelled, from) ?? []);
    // A folder is often named after a class that is used in it, and `using` opens no inner namespaces.
    const target = targets.find(({ member }) => !member) ?? targets[0];
    if (target) return target;
    if (/Controller(?:Base)?$/.test(name)) return { library: 'Microsoft.AspNetCore.Mvc.Controller' };
    return /^[A-Z]/.test(name) ? { library: `?${name}` } : undefined;
  };

  const global = (name: string, from: string) => {
    const { found } = surroundingsOf(from);
    if (!found.has(name)) found.set(name, visible(name, from));
    return found.get(name);
  };

  const numeric = numericMembers(modules.values());
  return {
    global,
    holdsNumber: (member) => numeric.has(member),
    module(specifier, from) {
      const [kind, name] = specifier.split(' ');
      if (name === undefined) return global(specifier, from) ?? {};
      const parts = kind === 'partial' ? (types.get(name) ?? []) : [];
      const project = projectOf(manifests, from);
      const path = parts.find((part) => projectOf(manifests, part) === project);
      return path === undefined || path === from ? {} : { path, name };
    },
  };
}
