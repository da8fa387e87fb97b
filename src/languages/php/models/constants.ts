import type { LibraryCall, Models, Slot } from '../../../analysis/library/model.ts';
import { stringAt } from '../../../analysis/library/operands.ts';

/** Constants that stand for their own names, for models to test. */
export function flags(names: string, holder = 'php'): Models {
  return Object.fromEntries(names.split(/\s+/).map((name) => [`${holder}.#${name}`, { constant: name }]));
}

export function hasFlag(call: LibraryCall, flag: RegExp, ...slots: Slot[]): boolean {
  return flag.test(stringAt(call, ...slots) ?? '');
}

export const constants: Models = {
  'php.#PHP_EOL': { constant: '\n' },
  'php.#DIRECTORY_SEPARATOR': { constant: '/' },
  'php.#PATH_SEPARATOR': { constant: ':' },
};
