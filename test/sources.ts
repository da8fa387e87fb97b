import { EMPTY_SNAPSHOT, overlay } from '../src/model/snapshot.ts';

/** A snapshot of files given as text or bytes. */
export function snapshotOf(files: Record<string, string | Buffer>) {
  return overlay(EMPTY_SNAPSHOT, new Map(Object.entries(files).map(([path, content]) => [path, Buffer.from(content)])));
}
