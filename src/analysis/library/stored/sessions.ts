import { isStructured, type Value } from '../../solver/values.ts';
import type { LibraryCall } from '../model.ts';
import { stringAt, valueAt } from '../operands.ts';
import { hazardsToStore, noteStored, readStored, storedKeys } from './stores.ts';

const SESSION = 'session';

/** For `session.set(key, text)`. */
export function keepInSession(call: LibraryCall): undefined {
  const [key, value] = [stringAt(call, 0), valueAt(call, 1)];
  if (key !== undefined && value?.taint && !isStructured(value))
    noteStored(call.run, SESSION, key, hazardsToStore(call.run, value.taint));
  return undefined;
}

/** For `session.get(key)`, if some request leaves outside data there. */
export function keptInSession(call: LibraryCall): Value | undefined {
  const key = stringAt(call, 0);
  return key !== undefined && storedKeys(call.run, SESSION).includes(key) ? readStored(call, SESSION, key) : undefined;
}
