import { HAZARD } from '../../../analysis/hazards.ts';
import type { LibraryCall, Models, Operand, SinkModel } from '../../../analysis/library/model.ts';
import { valueAt } from '../../../analysis/library/operands.ts';
import { secretArgument, storedPassword } from '../../../analysis/library/settings/index.ts';
import { entriesOf, listOf, REST, stored, taintIn } from '../../../analysis/solver/containers.ts';
import { operandAt } from '../../../analysis/solver/library-calls.ts';
import { hasRole, type Value } from '../../../analysis/solver/values.ts';

// MongoDB and LDAP.

const COLLECTION = 'pymongo.collection.Collection';
const DATABASE = 'pymongo.database.Database';
const QUERIES =
  'find_one,find_one_and_update,find_one_and_delete,find_one_and_replace,update_one,update_many,replace_one,delete_one,delete_many,count_documents';
const LDAP = 'ldap-injection';

/** Under an operator such as `$eq`, an object is compared rather than obeyed. */
function isCompared(condition: Value): boolean {
  return (
    hasRole(condition, 'map') && entriesOf(condition).every(([key]) => /^\$(?:eq|ne|gte?|lte?|n?in|regex)$/.test(key))
  );
}

function filterOf(call: LibraryCall): Operand | undefined {
  const filter = operandAt(call, [0, 'filter']);
  if (!filter || !hasRole(filter.value, 'map') || stored(filter.value, REST)) return filter;
  const conditions = entriesOf(filter.value).map(([, condition]) => condition);
  return { value: listOf(conditions.filter((condition) => !isCompared(condition))), at: filter.at };
}

function scriptOf(call: LibraryCall): Operand | undefined {
  const filter = operandAt(call, [0, 'filter']);
  const script = hasRole(filter?.value, 'map') ? stored(filter.value, '$where') : undefined;
  return filter && script && { value: script, at: filter.at };
}

function holdsNoInput(call: LibraryCall): boolean {
  const filter = filterOf(call)?.value;
  return hasRole(filter, 'list') && !taintIn(call.run, filter);
}

const QUERY: readonly SinkModel[] = [
  { weakness: 'nosql-injection', at: filterOf, when: (call) => !scriptOf(call), safe: holdsNoInput },
  { weakness: 'nosql-injection', at: scriptOf, hazards: HAZARD.code },
];

function readsAsFilter(call: LibraryCall): boolean {
  const filter = valueAt(call, 1, 'search_filter');
  const first = filter?.kind === 'text' ? filter.parts[0] : undefined;
  return first?.kind === 'constant' && /^\([&|!(]*\w+=/.test(String(first.value));
}

export const stores: Models = {
  'pymongo.MongoClient.{*,[]}': { type: DATABASE },
  'pymongo.MongoClient.{get_database,get_default_database}': { returns: DATABASE },
  'motor.motor_asyncio.AsyncIOMotorClient': { like: 'pymongo.MongoClient' },
  'flask_pymongo.PyMongo.db': { type: DATABASE },
  [`${DATABASE}.{*,[]}`]: { type: COLLECTION },
  [`${DATABASE}.get_collection`]: { returns: COLLECTION },
  [`${COLLECTION}.{find,remove,${QUERIES}}`]: { sinks: QUERY },
  [`*.{${QUERIES}}`]: { sinks: QUERY },
  [`{${COLLECTION},*}.insert_one`]: { sinks: [storedPassword()] },
  '{bson,bson.objectid}.ObjectId': { clears: ~0 },

  'ldap3.Connection.search': {
    sinks: [
      { weakness: LDAP, at: [0, 'search_base'] },
      { weakness: LDAP, at: [1, 'search_filter'] },
    ],
  },
  '*.search': { sinks: [{ weakness: LDAP, at: [1, 'search_filter'], when: readsAsFilter }], passes: ['receiver'] },
  'ldap.initialize': { returns: 'ldap.ldapobject.LDAPObject' },
  '{ldap.ldapobject.LDAPObject,*}.{search_s,search_st,search_ext_s}': {
    sinks: [
      { weakness: LDAP, at: [0, 'base'] },
      { weakness: LDAP, at: [2, 'filterstr'] },
    ],
  },
  'ldap.ldapobject.LDAPObject.search': { like: 'ldap.ldapobject.LDAPObject.search_s' },
  'ldap.ldapobject.LDAPObject.{simple_bind,simple_bind_s}': { sinks: [secretArgument('hardcoded-password', [1])] },
  '{ldap.filter,ldap3.utils.conv}.escape_filter_chars': { clears: HAZARD.ldap },
  '{ldap.filter.filter_format,ldap.dn.escape_dn_chars,ldap3.utils.dn.escape_rdn}': { clears: HAZARD.ldap },
};
