/** An import path without its major version, which is how library models know it. */
export function libraryOf(importPath: string): string {
  return importPath.replace(/[./]v\d+(?=$|\/)/, '');
}

/** The name that a package most likely gives itself. */
export function packageNameOf(importPath: string): string {
  const last = libraryOf(importPath).split('/').at(-1) ?? '';
  return last.replace(/^(?:go|gopher)[-.]|[-.]go(?:lang)?$/g, '').replaceAll('-', '');
}
