import { createCipheriv, createDecipheriv, createHash, randomBytes } from 'node:crypto';
import { mkdirSync, readdirSync, readFileSync, renameSync, rmSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { buildId } from './build-id.ts';

const CIPHER = 'aes-256-gcm';
const NONCE_BYTES = 12;
const TAG_BYTES = 16;
const MAX_BYTES = 256_000_000;
/** A small file counts as this large, which bounds their number too. */
const MIN_ENTRY_BYTES = 64_000;
const OWN_FILE = /^[\da-f]{64}(?:\.[\da-f]+)?$/;

/** The place for what is computed from some input. */
export interface Slot {
  read(): Buffer | undefined;
  write(bytes: Uint8Array): void;
}

export interface Store {
  slotFor(input: Iterable<string>): Slot;
  /** Brings the store within its size, if anything was written, by removing what was used longest ago. */
  trim(): void;
}

/** A cache that fails is only slow: the disk may be full or read-only, and another process may be trimming it. */
function attempt<Result>(action: () => Result): Result | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}

function seal(key: Buffer, bytes: Uint8Array): Buffer {
  const nonce = randomBytes(NONCE_BYTES);
  const cipher = createCipheriv(CIPHER, key, nonce);
  return Buffer.concat([nonce, cipher.update(bytes), cipher.final(), cipher.getAuthTag()]);
}

/** Throws unless every byte is as it was written. */
function unseal(key: Buffer, sealed: Buffer): Buffer {
  const decipher = createDecipheriv(CIPHER, key, sealed.subarray(0, NONCE_BYTES), { authTagLength: TAG_BYTES });
  const bytes = decipher.setAuthTag(sealed.subarray(-TAG_BYTES)).update(sealed.subarray(NONCE_BYTES, -TAG_BYTES));
  decipher.final();
  return bytes;
}

function removeOldest(folder: string, maxBytes: number): void {
  const files = readdirSync(folder).flatMap((name) => {
    const stats = OWN_FILE.test(name) && statSync(join(folder, name), { throwIfNoEntry: false });
    return stats ? [{ name, size: Math.max(stats.size, MIN_ENTRY_BYTES), used: stats.mtimeMs }] : [];
  });
  let total = 0;
  for (const { name, size } of files.sort((a, b) => b.used - a.used)) {
    total += size;
    if (total > maxBytes) rmSync(join(folder, name), { force: true });
  }
}

/**
 * Files named by a hash of their input and of this build, so that none can be stale. Each is encrypted with another
 * hash of the same, so that it tells nothing to anyone who lacks the source code, and so that damage shows.
 */
export function openStore(folder: string, maxBytes = MAX_BYTES): Store {
  let hasWritten = false;
  return {
    slotFor(input) {
      const hash = createHash('sha256').update(buildId());
      for (const text of input) hash.update(`${text.length}:`).update(text);
      const key = hash.copy().update('key').digest();
      const file = join(folder, hash.update('name').digest('hex'));
      return {
        read() {
          const bytes = attempt(() => unseal(key, readFileSync(file)));
          if (bytes) attempt(() => utimesSync(file, new Date(), new Date()));
          return bytes;
        },
        write(bytes) {
          hasWritten = true;
          const temporary = `${file}.${randomBytes(8).toString('hex')}`;
          attempt(() => {
            mkdirSync(folder, { recursive: true, mode: 0o700 });
            writeFileSync(temporary, seal(key, bytes), { mode: 0o600, flag: 'wx' });
            renameSync(temporary, file);
          });
        },
      };
    },
    trim() {
      if (hasWritten) attempt(() => removeOldest(folder, maxBytes));
    },
  };
}
