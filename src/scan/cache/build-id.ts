import { createHash } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

/** One file of each package that a scan's result depends on, which changes whenever that package does. */
const DEPENDENCIES = ['@vscode/tree-sitter-wasm/package.json', 'web-tree-sitter/web-tree-sitter.wasm'];

let known: Buffer | undefined;

/** A hash of the code that is running. A version number would not do: builds from git share one. */
export function buildId(): Buffer {
  if (known) return known;
  const isBuilt = import.meta.url.endsWith('.js');
  const folder = fileURLToPath(new URL(isBuilt ? '.' : '../..', import.meta.url));
  const own = readdirSync(folder, { encoding: 'utf8', recursive: !isBuilt }).filter((name) => /\.[jt]s$/.test(name));
  const require = createRequire(import.meta.url);
  const hash = createHash('sha256').update(`${process.version} ${process.arch}`);
  for (const file of [
    ...own.sort().map((name) => join(folder, name)),
    ...DEPENDENCIES.map((name) => require.resolve(name)),
  ]) {
    hash.update(readFileSync(file));
  }
  return (known = hash.digest());
}
