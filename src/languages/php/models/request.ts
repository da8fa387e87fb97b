import { HAZARD, HTML, PATH, URL_HOST } from '../../../analysis/hazards.ts';
import type { Node } from '../../../analysis/ir.ts';
import type { LibraryCall, Models } from '../../../analysis/library/model.ts';
import { stringAt, valueAt } from '../../../analysis/library/operands.ts';
import { isExpression, lastName, statementsOf } from '../../../analysis/library/settings/surroundings.ts';
import { hazardsToStore, noteStored, readStored, storedKeys } from '../../../analysis/library/stored/stores.ts';
import { checkBinding } from '../../../analysis/solver/bindings.ts';
import { mapOf } from '../../../analysis/solver/containers.ts';
import { readSource } from '../../../analysis/solver/members.ts';
import { here } from '../../../analysis/solver/run.ts';
import { write } from '../../../analysis/solver/state.ts';
import { deriveTaint } from '../../../analysis/solver/taint.ts';
import {
  constantOf,
  SCALAR,
  stringIn,
  TRUSTED,
  thingOf,
  UNKNOWN,
  unknownWith,
  type Value,
} from '../../../analysis/solver/values.ts';
import { contains } from '../../../model/span.ts';
import { globalCell } from '../runtime/variables.ts';

/** A path on this site names no other host, and starts no `javascript:` link. */
export const OWN_PATH = URL_HOST | HAZARD.newline | HAZARD.regex | HAZARD.htmlLink;
/** The server's variables that a client controls, and what they cannot do. */
const FROM_CLIENT: readonly [RegExp, clears: number][] = [
  [/^(?:PHP_SELF|(?:ORIG_)?PATH_INFO|PATH_TRANSLATED)$/, OWN_PATH | PATH],
  [/^REQUEST_URI$/, OWN_PATH | HAZARD.pathRoot],
  [/^(?:QUERY_STRING|HTTP_(?!HOST$|X_FORWARDED_(?!FOR)|REMOTE_USER|X_WEBAUTH)\w+|CONTENT_TYPE)$/, HAZARD.newline],
  [/^PHP_AUTH_(?:USER|PW|DIGEST)$/, 0],
];
/** Names of session entries that say who the user is or what they may do. */
const AUTHORITY = /role|admin|privilege|permission|access_?level|^(?:user_?id|uid)$|price/i;

/** Text from the request. Reads under one key are the same data. */
export function requestText({ run, at }: LibraryCall, key: string | undefined, clears = 0): Value {
  const source = readSource(run, 'text', at, key);
  return unknownWith(clears === 0 ? source : deriveTaint([source], { at: here(run, at), clears, vouches: ~0 }));
}

/**
 * Browsers encode the markup characters of an address, so it harms a page only with an unusual client or once it is
 * decoded. That is reported for a page's own code, and not for every link that a router's functions make from it.
 */
function isShown({ run: { frame }, at }: LibraryCall): boolean {
  const isEcho = (node: Node) => node.op === 'call' && lastName(node.callee) === 'echo' && contains(node, at);
  return frame.symbol === '' || statementsOf(frame).some(isEcho);
}

export function serverVariable(call: LibraryCall, key: Value | undefined): Value {
  const name = stringIn(key) ?? '';
  if (name === 'argv') return unknownWith(readSource(call.run, 'local', call.at));
  const [, clears] = FROM_CLIENT.find(([pattern]) => pattern.test(name)) ?? [];
  const encoded = name === 'REQUEST_URI' && !isShown(call) ? HTML : 0;
  if (clears !== undefined) return requestText(call, `server.${name}`, clears | encoded);
  return /^(?:REMOTE_ADDR|DOCUMENT_ROOT|REQUEST_METHOD|\w+_PORT)$/.test(name) ? TRUSTED : UNKNOWN;
}

/** Reads the session's entry, or writes it if a value is given. */
function session(call: LibraryCall): Value {
  const { run } = call;
  const key = stringAt(call, 0);
  const [, given] = call.args;
  if (key === undefined) return given?.value ?? UNKNOWN;
  const cell = globalCell(run, `session ${key}`);
  if (!given)
    return cell.value ?? (storedKeys(run, 'session').includes(key) ? readStored(call, 'session', key) : UNKNOWN);
  write(run.state, cell, given.value);
  checkBinding(run, key, given, call.at);
  // Of an array or object, the members that came from outside would not be told from the others.
  noteStored(run, 'session', key, hazardsToStore(run, given.value.taint));
  return given.value;
}

/** The name that PHP gives an upload is its own, but what the file holds is the client's. */
export const UPLOADED = thingOf('trusted', { cleared: ~0 });

function uploadedFile(call: LibraryCall): Value {
  // PHP keeps only the last part of the name that the client sent.
  const name = requestText(call, undefined, PATH | HAZARD.pathUnresolved | HAZARD.newline | URL_HOST);
  const type = requestText(call, undefined, HAZARD.newline);
  const path = requestText(call, undefined);
  return mapOf(Object.entries({ name, type, full_path: path, tmp_name: UPLOADED, size: SCALAR, error: SCALAR }));
}

export const request: Models = {
  'php.{$_GET,$_POST,$_REQUEST,$_COOKIE,$HTTP_GET_VARS,$HTTP_POST_VARS,$HTTP_COOKIE_VARS}': { source: 'data' },
  'php.$argv': { source: 'local' },
  'php.readline': { returnsSource: 'typed' },
  'php.$HTTP_RAW_POST_DATA': { source: 'text' },
  'php.$_FILES.[]': { getter: true, evaluate: uploadedFile },
  'php.%server': { evaluate: (call) => serverVariable(call, valueAt(call, 0)) },
  'php.$_SERVER.[]': {
    getter: true,
    // Any one of its values, as a loop reads them, may be a header.
    evaluate: (call) =>
      serverVariable(
        call,
        constantOf(isExpression(call.at) && call.at.op === 'field' ? lastName(call.at) : 'HTTP_ANY'),
      ),
  },
  'php.getenv': { evaluate: (call) => serverVariable(call, valueAt(call, 0)) },
  'php.{getallheaders,apache_request_headers}': { returnsSource: 'form' },
  'php.%session': {
    evaluate: session,
    sinks: [
      { weakness: 'trust-boundary', at: [1], when: (call) => AUTHORITY.test(stringAt(call, 0) ?? '') },
      {
        weakness: 'trust-boundary',
        at: [0],
        when: (call) => call.args.length > 1 && valueAt(call, 0)?.kind === 'thing',
      },
    ],
  },
};
