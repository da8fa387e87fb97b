import { createHash } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

/** One file of each package that a scan's result depends on, which changes whenever that package does. */
const DEPENDENCIES = ['@vscode/tree-sitter-wasm/package.json', 'web-tree-sitter/web-tree-sitter.wasm'];

/** The bundler names each of its hundreds of chunks by a hash of the content, so those need not be read. */
const HASHED_NAME = /-[\w-]{8}\.js$/;

let known: Buffer | undefined;

/** A hash of the code that is running. A version number would not do: builds from git share one. */
export function buildId(): Buffer {
  if (known) return known;
  const isBuilt = import.meta.url.endsWith('.js');
  const folder = fileURLToPath(new URL(isBuilt ? '.' : '../..', import.meta.url));
  const own = readdirSync(folder, { encoding: 'utf8', recursive: !isBuilt }).filter((name) => /\.[jt]s$/.test(name));
  const require = createRequire(import.meta.url);
  const hash = createHash('sha256').update(`${process.version} ${process.arch} ${own.sort().join()}`);
  for (const file of [
    ...own.filter((name) => !HASHED_NAME.test(name)).map((name) => join(folder, name)),
    ...DEPENDENCIES.map((name) => require.resolve(name)),
  ]) {
    hash.update(readFileSync(file));
  }
  return (known = hash.digest());
}
