import { REDIRECT } from '../../hazards.ts';
import { stored } from '../../solver/containers.ts';
import { join } from '../../solver/join.ts';
import { derivedFrom } from '../../solver/library-calls.ts';
import type { Value } from '../../solver/values.ts';
import type { LibraryCall } from '../model.ts';
import { receiverOf, stringAt, valueAt } from '../operands.ts';
import { isExpression, lastName } from '../settings/surroundings.ts';
import { hazardsToStore, noteStored, readStored, storedKeys } from './stores.ts';

// A session that is read and written as a map is. It is the call's receiver.

const SESSION = 'session';

/** Notes what the second argument leaves under the first. A target to return to after a login often waits there. */
export function writesSession(call: LibraryCall): undefined {
  const [key, value] = [stringAt(call, 0), valueAt(call, 1)];
  if (key && value) noteStored(call.run, SESSION, key, hazardsToStore(call.run, value.taint), REDIRECT);
  return undefined;
}

/** The entry that an index or the first argument names, or else the second argument. */
export function readsSession(call: LibraryCall): Value {
  const session = receiverOf(call);
  const key = stringAt(call, 0) ?? (call.args.length === 0 && isExpression(call.at) ? lastName(call.at) : '');
  const own = session.kind === 'thing' ? stored(session, key) : undefined;
  const isFromRequest = storedKeys(call.run, SESSION).includes(key);
  // An address that no request has put there is the program's own.
  const value =
    own ?? (isFromRequest ? readStored(call, SESSION, key) : derivedFrom(call.run, call.at, [], { clears: REDIRECT }));
  const fallback = valueAt(call, 1, 'default');
  return fallback ? join([value, fallback]) : value;
}
