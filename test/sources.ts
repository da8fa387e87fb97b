import { readdirSync, readFileSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { EMPTY_SNAPSHOT, overlay } from '../src/model/snapshot.ts';

/** A snapshot of files given as text or bytes. */
export function snapshotOf(files: Record<string, string | Buffer>) {
  return overlay(EMPTY_SNAPSHOT, new Map(Object.entries(files).map(([path, content]) => [path, Buffer.from(content)])));
}

/** The text of a file, or of every file in a folder, by relative path. */
export function filesOf(root) {
  if (!statSync(root).isDirectory()) return { [basename(root)]: readFileSync(root, 'utf8') };
  const paths = readdirSync(root, { recursive: true, encoding: 'utf8' }).filter((path) =>
    statSync(join(root, path)).isFile(),
  );
  return Object.fromEntries(paths.map((path) => [path, readFileSync(join(root, path), 'utf8')]));
}
