import type { Linker, Program, Target } from '../../analysis/semantics.ts';

/** Built-in classes whose names programs spell in any case. */
const BUILT_IN_CLASSES = new Map(
  ['PDO', 'mysqli', 'SQLite3', 'DOMDocument', 'DOMXPath', 'SimpleXMLElement', 'XMLReader', 'ZipArchive'].map((name) => [
    name.toLowerCase(),
    name,
  ]),
);

function sharedLength(a: string, b: string): number {
  let length = 0;
  while (length < a.length && a[length] === b[length]) length++;
  return length;
}

/** Of several files, the one whose path has most in common with `from`. */
export function nearest(paths: readonly string[], from: string): string | undefined {
  return paths.reduce<string | undefined>(
    (best, path) => (best === undefined || sharedLength(path, from) > sharedLength(best, from) ? path : best),
    undefined,
  );
}

/** Functions, classes and constants are global: an autoloader or an `include` brings in whichever file has them. */
export function link({ modules }: Program, isModelled: (library: string) => boolean): Linker {
  const fullName = (name: string, path: string) =>
    /[@\\]/.test(name) ? name : `${name}@${modules.get(path)?.namespace ?? ''}`;
  const declared = new Map<string, Map<string, Target>>();
  for (const [path, { declares = [] }] of modules) {
    for (const name of declares) {
      const key = fullName(name, path).toLowerCase();
      declared.set(key, (declared.get(key) ?? new Map<string, Target>()).set(path, { path, name }));
    }
  }

  const inProject = (name: string, from: string): Target | undefined => {
    const files = declared.get(name.toLowerCase());
    return files?.get(from) ?? files?.get(nearest([...files.keys()], from) ?? '');
  };
  const modelled = (...names: string[]): Target | undefined => {
    const library = names.find(isModelled);
    return library === undefined ? undefined : { library };
  };

  const resolve = (name: string, from: string): Target | undefined => {
    if (name.startsWith('$')) return modelled(`php.${name}`, `wordpress.${name}`);
    if (name.startsWith('\\')) {
      const dotted = BUILT_IN_CLASSES.get(name.slice(1).toLowerCase()) ?? name.slice(1).replaceAll('\\', '.');
      return inProject(name, from) ?? modelled(dotted, `Illuminate.Support.Facades.${dotted}`) ?? { library: dotted };
    }
    const [global = name, namespace] = fullName(name, from).split('@');
    const own = namespace ? inProject(fullName(name, from), from) : undefined;
    const plain = global.startsWith('#') ? global : global.toLowerCase();
    // A project's own copy of a function of PHP or WordPress is a polyfill, or WordPress itself.
    return (
      own ??
      modelled(`php.${plain}`, `wordpress.${plain}`) ??
      inProject(`${global}@`, from) ??
      modelled(`laravel.${plain}`, `codeigniter.${plain}`, `thinkphp.${plain}`)
    );
  };

  const known = new Map<string, Map<string, Target | undefined>>();
  return {
    module: () => ({}),
    global(name, from) {
      const names = known.get(from) ?? new Map<string, Target | undefined>();
      if (!names.has(name)) known.set(from, names.set(name, resolve(name, from)));
      return names.get(name);
    },
  };
}
