import type { Linker, Program, Target } from '../../analysis/semantics.ts';
import { groupBy } from '../../model/group-by.ts';
import { GLOBALS, TOP_LEVEL_METHOD } from './lowering.ts';

const TEST_FOLDER = /(?:^|\/)(?:spec|tests?|features|migrate)\//;
const MAX_NAMESPACES = 12;

/** Base classes that a gem, or a part of the project that is not scanned, defines on top of a modelled one. */
const CONVENTIONS: readonly [name: RegExp, library: string][] = [
  [/Controller$/, 'ActionController::Base'],
  [/(?:^|::)ApplicationRecord$/, 'ActiveRecord::Base'],
];

const lastPart = (name: string) => name.slice(name.lastIndexOf(':') + 1);

/** `A::B::C`, then `A::B`, then `A`. */
function outwards(name: string): string[] {
  return name.split('::').map((_, index, parts) => parts.slice(0, parts.length - index).join('::'));
}

function sharedLength(a: string, b: string): number {
  let length = 0;
  while (length < a.length && a[length] === b[length]) length++;
  return length;
}

/** Constants are found by name wherever they are defined, as an autoloader finds them, so `require` plays no part. */
export function link({ modules }: Program, isModelled: (library: string) => boolean): Linker {
  const declarations = [...modules].flatMap(([path, { declares = [] }]) => declares.map((name) => ({ path, name })));
  const byName = groupBy(declarations, ({ name }) => name);
  const byLastPart = groupBy(byName.keys(), lastPart);
  const answers = new Map<string, Target | undefined>();

  /** What tests and migrations define is theirs alone. */
  const visible = (name: string, from: string) =>
    (byName.get(name) ?? []).filter(({ path }) => TEST_FOLDER.test(from) || !TEST_FOLDER.test(path));

  const nearest = (name: string, from: string): Target | undefined =>
    visible(name, from).reduce<{ path: string; name: string } | undefined>(
      (best, each) => (best && sharedLength(best.path, from) >= sharedLength(each.path, from) ? best : each),
      undefined,
    );

  const constant = (name: string, from: string): Target => {
    const plain = name.replace(/^::/, '');
    const own = name === plain ? (modules.get(from)?.declares ?? []) : [];
    const namespaces = [...new Set(own.flatMap(outwards))]
      .slice(0, MAX_NAMESPACES)
      .toSorted((a, b) => b.length - a.length);
    for (const namespace of namespaces) {
      const inner = nearest(`${namespace}::${plain}`, from);
      if (inner) return inner;
    }
    if (isModelled(plain)) return { library: plain };
    // Every file that opens a class starts from the same one.
    const declared = name === plain ? nearest(plain, from) : visible(plain, from)[0];
    // A constant that is inherited or included has another namespace, so it is found only if its name is unique.
    const [inherited, ...others] = name === plain && /^[A-Z_\d]+$/.test(plain) ? (byLastPart.get(plain) ?? []) : [];
    const found = declared ?? (inherited && others.length === 0 ? nearest(inherited, from) : undefined);
    return found ?? { library: CONVENTIONS.find(([pattern]) => pattern.test(plain))?.[1] ?? plain };
  };

  const resolve = (name: string, from: string): Target | undefined => {
    if (name === 'self') return { library: 'main' };
    if (name === GLOBALS) return { library: GLOBALS };
    if (name.startsWith(TOP_LEVEL_METHOD)) return nearest(name, from);
    return /^[A-Z:]/.test(name) ? constant(name, from) : undefined;
  };

  return {
    module: (specifier) => ({ library: specifier }),
    global(name, from) {
      if (name.startsWith(TOP_LEVEL_METHOD) && !byName.has(name)) return undefined;
      const key = `${from}\0${name}`;
      if (!answers.has(key)) answers.set(key, resolve(name, from));
      return answers.get(key);
    },
  };
}
