import { HAZARD } from '../../../analysis/hazards.ts';
import type { LibraryCall, Operand, SinkModel } from '../../../analysis/library/model.ts';
import { headerSet } from '../../../analysis/library/responses.ts';
import { operandFor } from '../../../analysis/library/settings/credentials.ts';
import { cookieSinks, responseLeaks } from '../../../analysis/library/settings/index.ts';
import { widerWords } from '../../../analysis/library/settings/surroundings.ts';
import { hasRole, NULL, type Value } from '../../../analysis/solver/values.ts';
import { leavesOf, partsOf, stepsOf } from './origins.ts';

/** An error's message is usually written for the user. The error itself and its stack are not. */
function isWholeErrorOrStack(value: Value): boolean {
  const steps = stepsOf(value);
  if (!steps.some(({ source }) => source === 'error')) return false;
  return value.taint?.source === 'error' || steps.some(({ key }) => /\.(?:stack|sql|sqlMessage)$/.test(key));
}

/** A handler that looks at the environment shows its details to developers alone. */
const asksForEnvironment = (call: LibraryCall) =>
  /\b(?:node env|production|development|is dev|is prod)\b/.test(widerWords(call));

/** For a call whose first argument goes into a response. */
export const LEAKS: SinkModel[] = responseLeaks().map((sink) => {
  if (sink.weakness !== 'error-exposure') return sink;
  // Joined to text, an error is only its name and message.
  const leaked = ({ value }: Operand) =>
    leavesOf(value).filter((leaf) => isWholeErrorOrStack(leaf) && (value.kind !== 'text' || !leaf.taint?.source));
  return { ...sink, at: ({ args: [body] }) => body && partsOf(body, leaked(body)), safe: asksForEnvironment };
});

/** For `cookie(name, value, options)`. */
export const COOKIE = cookieSinks({ name: [0], value: [1], secure: 'secure', httpOnly: 'httpOnly' });

/** Node.js refuses a line break in a header, which leaves a header's name as the way to add one. */
export const HEADER_NAME: SinkModel = {
  weakness: 'header-injection',
  hazards: HAZARD.newline,
  at: ({ args: [name, value], method }: LibraryCall) =>
    value && method !== 'writeHead' && name?.value.kind === 'thing' && !hasRole(name.value, 'map') ? name : undefined,
};

/** A semicolon in a cookie's value starts an attribute. */
export const COOKIE_HEADER: SinkModel = {
  weakness: 'header-injection',
  at: headerSet('set-cookie'),
  when: (call) => headerSet('set-cookie')(call)?.value.kind === 'text',
  convention: { part: 'cookie' },
};

/** The address of this page, or of the one before it, leads back to where the user already is. */
function isOwnAddress(value: Value): boolean {
  const steps = stepsOf(value);
  if (steps.some(({ key }) => /\.(?:search|hash|query\.|[1-9])|Params/.test(key))) return false;
  const whole = /\.(?:href|url|originalUrl|path|documentURI)$/i;
  return steps.some(
    ({ key, source }) =>
      (source !== undefined && whole.test(key)) || /(?:headers\.|\(|document\.)referr?er\b/i.test(key),
  );
}

export function redirects(at: NonNullable<SinkModel['at']> = [0]): SinkModel {
  return {
    weakness: 'open-redirect',
    at,
    safe(call) {
      const outside = leavesOf(operandFor(call, at)?.value ?? NULL).filter(({ taint }) => taint);
      return outside.length > 0 && outside.every(isOwnAddress);
    },
  };
}
