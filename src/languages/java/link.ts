import type { Module } from '../../analysis/ir.ts';
import type { Linker, Program, Target } from '../../analysis/semantics.ts';

/** Jakarta EE renamed its packages and changed nothing else, so one set of models serves both. */
function libraryName(name: string): string {
  return name.replace(/^jakarta\./, 'javax.');
}

function sharedPrefix(a: string, b: string): number {
  let length = 0;
  while (length < a.length && a[length] === b[length]) length++;
  return length;
}

/** The packages and classes whose types a file imports with `*`. */
function wildcardsOf(module: Module | undefined): string[] {
  return (module?.body.body ?? []).flatMap((node) => (node.op === 'import' ? [node.module] : []));
}

/** Finds classes by their qualified names. Where two modules of a build declare one name, the nearer file wins. */
export function link({ modules }: Program, isModelled: (library: string) => boolean): Linker {
  const paths = new Map<string, string[]>();
  for (const [path, { namespace = '', declares = [] }] of modules) {
    for (const name of declares) {
      const qualified = `${namespace}.${name}`;
      paths.set(qualified, [...(paths.get(qualified) ?? []), path]);
    }
  }

  const declared = (qualified: string, from: string): Target | undefined => {
    const path = paths
      .get(qualified)
      ?.reduce((best, each) => (sharedPrefix(each, from) > sharedPrefix(best, from) ? each : best));
    return path === undefined ? undefined : { path, name: qualified.slice(qualified.lastIndexOf('.') + 1) };
  };

  const visible = (name: string, from: string): Target | undefined => {
    const module = modules.get(from);
    const packages = [module?.namespace ?? '', ...wildcardsOf(module), 'java.lang'];
    for (const each of packages) {
      const target = declared(`${each}.${name}`, from);
      if (target) return target;
    }
    if (!/^[A-Z].*[a-z]|^(?:UR[IL]|UUID|JWT|ESAPI|JSON|MVEL)$/.test(name)) return undefined;
    return { library: packages.map((each) => libraryName(`${each}.${name}`)).find(isModelled) ?? name };
  };

  const globals = new Map<string, Target | undefined>();
  return {
    module: (specifier, from) => declared(specifier, from) ?? { library: libraryName(specifier) },
    global(name, from) {
      const key = `${from} ${name}`;
      if (!globals.has(key)) globals.set(key, visible(name, from));
      return globals.get(key);
    },
  };
}
