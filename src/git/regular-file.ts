import { closeSync, constants, fstatSync, openSync, readFileSync } from 'node:fs';

/** A file's bytes. `undefined` for a link, a pipe, a device and anything that cannot be read. */
export function readRegularFile(path: string): Buffer | undefined {
  let descriptor: number | undefined;
  try {
    descriptor = openSync(path, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK);
    return fstatSync(descriptor).isFile() ? readFileSync(descriptor) : undefined;
  } catch {
    return undefined;
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}
