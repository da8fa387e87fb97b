import { HAZARD, UNTRUSTED, URL_HOST } from '../../../analysis/hazards.ts';
import type { LibraryCall, Models } from '../../../analysis/library/model.ts';
import { optionOf, stringAt, valueAt } from '../../../analysis/library/operands.ts';
import { entriesOf, mapOf, stored } from '../../../analysis/solver/containers.ts';
import { derivedFrom } from '../../../analysis/solver/library-calls.ts';
import { readIndex } from '../../../analysis/solver/members.ts';
import { lookUp } from '../../../analysis/solver/modules.ts';
import { NOTHING_KNOWN, rulesOut } from '../../../analysis/solver/taint.ts';
import { constantOf, hasRole, stringIn, thingOf, UNKNOWN, type Value } from '../../../analysis/solver/values.ts';
import { clearedByClass } from './checks.ts';
import { flags } from './constants.ts';
import { ENTITIES, PERCENT_ENCODED } from './escapers.ts';
import { provedByPattern } from './patterns.ts';
import { serverVariable } from './request.ts';

/** An address may hold quotes and the shell's operators, so it is safe in neither a query nor a command. */
export const EMAIL = clearedByClass(/[\w!#$%&'*+\-=?^`{|}~@.[\]]/);

/** What each filter takes away. Those named `VALIDATE` also prove it of their input. */
const FILTERS: Record<string, number> = {
  FILTER_VALIDATE_INT: UNTRUSTED,
  FILTER_VALIDATE_FLOAT: UNTRUSTED,
  FILTER_VALIDATE_BOOL: UNTRUSTED,
  FILTER_VALIDATE_BOOLEAN: UNTRUSTED,
  FILTER_VALIDATE_MAC: UNTRUSTED,
  FILTER_VALIDATE_IP: UNTRUSTED & ~URL_HOST,
  FILTER_VALIDATE_EMAIL: EMAIL,
  FILTER_VALIDATE_URL: HAZARD.newline,
  FILTER_VALIDATE_DOMAIN: 0,
  FILTER_VALIDATE_REGEXP: 0,
  FILTER_SANITIZE_NUMBER_INT: UNTRUSTED,
  FILTER_SANITIZE_NUMBER_FLOAT: UNTRUSTED,
  FILTER_SANITIZE_EMAIL: EMAIL,
  FILTER_SANITIZE_URL: HAZARD.newline,
  FILTER_SANITIZE_ENCODED: PERCENT_ENCODED,
  FILTER_SANITIZE_SPECIAL_CHARS: ENTITIES | HAZARD.newline,
  FILTER_SANITIZE_FULL_SPECIAL_CHARS: ENTITIES,
  FILTER_SANITIZE_STRING: ENTITIES,
  FILTER_SANITIZE_STRIPPED: ENTITIES,
  FILTER_SANITIZE_MAGIC_QUOTES: HAZARD.sqlQuoted,
  FILTER_SANITIZE_ADD_SLASHES: HAZARD.sqlQuoted,
  FILTER_UNSAFE_RAW: 0,
  FILTER_DEFAULT: 0,
};

function clearedBy(call: LibraryCall, input: Value, filter: string): number {
  const given = stringAt(call, -1) ?? stringIn(optionOf(call, 'flags')) ?? '';
  if (given.includes('NO_ENCODE_QUOTES')) return HAZARD.htmlText | HAZARD.xml;
  if (filter === 'FILTER_VALIDATE_DOMAIN' && given.includes('HOSTNAME')) return UNTRUSTED & ~URL_HOST;
  const options = optionOf(call, 'options');
  const pattern = hasRole(options, 'map') ? stored(options, 'regexp') : undefined;
  if (!pattern) return FILTERS[filter] ?? 0;
  const proved = provedByPattern(pattern, input);
  return proved.get(input.taint?.key ?? '') ?? 0;
}

export function filtered(call: LibraryCall, input: Value, filter: Value | undefined): Value {
  const name = stringIn(hasRole(filter, 'map') ? stored(filter, 'filter') : filter) ?? '';
  const clears = clearedBy(call, input, name) | HAZARD.structure;
  const result = derivedFrom(call.run, call.at, [input], {
    clears,
    opaque: (clears & HAZARD.xml) !== 0 && name.includes('SANITIZE'),
  });
  if (!name.includes('VALIDATE')) return result;
  const facts = { whenTrue: rulesOut(input.taint, clears), whenFalse: NOTHING_KNOWN };
  return thingOf(clears === UNTRUSTED ? 'scalar' : 'unknown', { taint: result.taint, facts, cleared: clears });
}

function inputArray(call: LibraryCall): Value {
  const source = stringAt(call, 0, 'type')?.replace('INPUT', '$') ?? '$_REQUEST';
  return source === '$_ENV' ? UNKNOWN : lookUp(call.run, source, call.at);
}

function filterInput(call: LibraryCall): Value {
  const key = valueAt(call, 1, 'var_name') ?? UNKNOWN;
  const isServer = stringAt(call, 0) === 'INPUT_SERVER';
  const input = isServer ? serverVariable(call, key) : readIndex(call.run, inputArray(call), key, call.at);
  return filtered(call, input, valueAt(call, 2, 'filter'));
}

function filterArray(call: LibraryCall, array: Value): Value {
  const filters = valueAt(call, 1, 'options');
  if (!hasRole(filters, 'map')) return filtered(call, array, filters);
  const member = (key: string) => readIndex(call.run, array, constantOf(key), call.at);
  return mapOf(entriesOf(filters).map(([key, filter]) => [key, filtered(call, member(key), filter)]));
}

export const filters: Models = {
  ...flags(Object.keys(FILTERS).join(' ')),
  ...flags(
    'INPUT_GET INPUT_POST INPUT_COOKIE INPUT_SERVER INPUT_ENV FILTER_FLAG_NO_ENCODE_QUOTES FILTER_FLAG_HOSTNAME',
  ),
  'php.filter_var': {
    evaluate: (call) => filtered(call, valueAt(call, 0, 'value') ?? UNKNOWN, valueAt(call, 1, 'filter')),
  },
  'php.filter_input': { evaluate: filterInput },
  'php.filter_var_array': { evaluate: (call) => filterArray(call, valueAt(call, 0) ?? UNKNOWN) },
  'php.filter_input_array': { evaluate: (call) => filterArray(call, inputArray(call)) },
  'php.filter_has_var': { scalar: true },
};
