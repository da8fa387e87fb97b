import { HAZARD } from '../../../analysis/hazards.ts';
import type { LibraryCall, Models, Operand, SinkModel } from '../../../analysis/library/model.ts';
import { valueAt } from '../../../analysis/library/operands.ts';
import { storedPassword } from '../../../analysis/library/settings/index.ts';
import { wordsIn } from '../../../analysis/library/settings/surroundings.ts';
import { sqlSink } from '../../../analysis/library/sql.ts';
import { hasRole, type Value } from '../../../analysis/solver/values.ts';

// Objects of Django's and SQLAlchemy's ORMs.

const QUERY = 'sqlalchemy.orm.Query';

/** `**body`, where the body is as the client sent it. */
function spreadInput(call: LibraryCall): Operand | undefined {
  return call.args.find(
    ({ name, spread, value }) => spread && name === '' && hasRole(value, 'unknown') && isWhole(value),
  );
}

function isWhole({ taint }: Value): boolean {
  return ((taint?.hazards ?? 0) & HAZARD.structure) !== 0;
}

/** A model can hash its password in a setter, a validator or `save`. */
function hashesItself({ receiver }: LibraryCall): boolean {
  const [type] = receiver?.value.kind === 'thing' ? (receiver.value.parents ?? []) : [];
  const node = type?.kind === 'thing' ? type.code?.node : undefined;
  return node !== undefined && /hash|crypt|(?:set|make) password/.test(wordsIn(node));
}

const STORED_PASSWORD = storedPassword((call) => (hashesItself(call) ? [] : call.args));
export const WRITES_RECORD: readonly SinkModel[] = [{ weakness: 'mass-assignment', at: spreadInput }, STORED_PASSWORD];

/** `setattr(record, key, value)` with both from the request. */
const SETS_ANY_MEMBER: SinkModel = {
  weakness: 'mass-assignment',
  at: [1],
  hazards: HAZARD.prototypeKey,
  when(call) {
    const key = valueAt(call, 1);
    return key?.kind === 'thing' && isFromWholeInput(key) && valueAt(call, 2)?.taint !== undefined;
  },
};

function isFromWholeInput({ taint }: Value): boolean {
  return taint?.raw === true && (taint.carried & HAZARD.structure) !== 0;
}

export const records: Models = {
  '{django.db.models.Model,sqlalchemy.orm.DeclarativeBase,peewee.Model,mongoengine.Document}': { sinks: WRITES_RECORD },
  '{django.db.models.Model,sqlalchemy.orm.DeclarativeBase}.password=': { sinks: [STORED_PASSWORD] },
  'flask_sqlalchemy.SQLAlchemy.Model': { like: 'sqlalchemy.orm.DeclarativeBase' },
  '{sqlalchemy.orm,sqlalchemy.ext.declarative}.declarative_base': { returns: 'sqlalchemy.orm.DeclarativeBase' },
  'django.db.models.QuerySet.{create,update}': { sinks: WRITES_RECORD },
  'sqlalchemy.orm.DeclarativeBase.query': { type: QUERY },
  'sqlalchemy.Connection.query': { returns: QUERY },
  [`${QUERY}.{filter_by,join,limit,offset,options}`]: { returns: QUERY },
  // Before version 1.3, these took a string for SQL.
  [`${QUERY}.{filter,having,order_by,group_by}`]: {
    returns: QUERY,
    sinks: [{ ...sqlSink(), when: (call) => valueAt(call, 0)?.kind === 'text' }],
  },
  [`${QUERY}.update`]: {
    sinks: [{ weakness: 'mass-assignment', at: [0], when: (call) => hasRole(valueAt(call, 0), 'unknown') }],
  },
  'builtins.setattr': { sinks: [SETS_ANY_MEMBER] },
};
