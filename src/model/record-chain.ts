import { z } from 'zod';
import { sha256 } from '../text/hash.ts';

/** Every record that passes between stages extends this. `previous` is null in the first of a chain. */
export const linkSchema = z.object({ previous: z.hash('sha256').nullable() });
export type Link = z.infer<typeof linkSchema>;

function withSortedKeys(_key: string, value: unknown): unknown {
  if (typeof value !== 'object' || value === null || Array.isArray(value)) return value;
  return Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)));
}

/** The SHA-256 of a record's JSON, whatever the order in which its keys were written. */
export function hashRecord(record: object): string {
  return sha256(JSON.stringify(record, withSortedKeys));
}

/** Checks `body` against its schema and links it to the record before it. */
export function seal<Sealed extends Link>(
  schema: z.ZodType<Sealed>,
  body: NoInfer<Omit<Sealed, 'previous'>>,
  before?: Link,
): Sealed {
  return schema.parse({ ...body, previous: before ? hashRecord(before) : null });
}

/** Throws unless `records` is a whole chain, first to last, in which nothing changed after the next was sealed. */
export function verifyChain(records: readonly Link[]): void {
  for (const [index, record] of records.entries()) {
    const before = records[index - 1];
    if (record.previous !== (before ? hashRecord(before) : null)) {
      throw new Error(`Record ${index + 1} of ${records.length} does not follow from the one before it`);
    }
  }
}
