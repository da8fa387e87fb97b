import { HAZARD, UNTRUSTED } from '../../../analysis/hazards.ts';
import type * as Ir from '../../../analysis/ir.ts';
import type { LibraryCall, Models, Operand, SinkModel } from '../../../analysis/library/model.ts';
import { objectOf, optionOf } from '../../../analysis/library/operands.ts';
import { isExpression, lastName, statementsOf } from '../../../analysis/library/settings/surroundings.ts';
import { entriesOf, itemsOf, REST, stored } from '../../../analysis/solver/containers.ts';
import { alternatives } from '../../../analysis/solver/join.ts';
import { hasRole, UNKNOWN, type Value } from '../../../analysis/solver/values.ts';
import { memberAt, partsOf, sideBySide } from './origins.ts';
import { argumentAt, savesModel, writes } from './records.ts';

const COLLECTION = 'mongodb.Collection';
const MODEL = 'mongoose.Model';
const EMBEDDED = ['nedb', 'nedb-promises', '@seald-io/nedb', 'marsdb'];
const MAX_NESTING = 5;
const BY_FILTER = 'findOne,findOneAndDelete,findOneAndRemove,deleteOne,deleteMany,countDocuments';
const UPDATES = 'updateOne,updateMany,replaceOne,findOneAndUpdate,findOneAndReplace';
/** Operators whose operand is a filter again. Any other takes its operand as plain data. */
const NESTS = /^(?:[^$]|\$(?:or|and|nor|not|elemMatch|match)$)/;

interface Condition {
  key: string;
  value: Value;
  /** Absent unless the value is written in the filter's own literal, and is never an object of the program's. */
  at: Ir.Node | undefined;
}

/** Each value in a filter, with the key that it stands under. */
function conditionsIn(call: LibraryCall, { key, value: filter, at }: Condition, depth = MAX_NESTING): Condition[] {
  if (depth === 0 || !NESTS.test(key)) return [{ key, value: filter, at }];
  const options = alternatives(filter, call.run.state.known);
  const entries = at?.op === 'collection' ? at.entries : [];
  const inner = (condition: Condition) => conditionsIn(call, condition, depth - 1);
  return options.flatMap((value): Condition[] => {
    if (hasRole(value, 'list')) {
      const items = itemsOf(value);
      return items.flatMap((item, index) =>
        inner({ key, value: item, at: entries.length === items.length ? entries[index]?.value : undefined }),
      );
    }
    if (!hasRole(value, 'map')) return [{ key, value, at: options.length === 1 ? at : undefined }];
    const rest = stored(value, REST);
    return [
      ...entriesOf(value).flatMap(([name, member]) =>
        inner({ key: name, value: member, at: entries.find((entry) => entry.key === name)?.value }),
      ),
      ...(rest ? inner({ key, value: rest, at: undefined }) : []),
    ];
  });
}

/** The expression that an argument is, or that its variable is given, if nothing else changes that. */
function literalOf({ run }: LibraryCall, { at }: Operand): Ir.Node | undefined {
  if (!isExpression(at) || at.op !== 'name') return isExpression(at) ? at : undefined;
  const writes = statementsOf(run.frame).flatMap((node) => {
    const target = node.op === 'assign' ? node.target : undefined;
    return node.op === 'assign' && lastName(target?.op === 'field' ? target.object : node.target) === at.name
      ? [node.value]
      : [];
  });
  return writes.length === 1 ? writes[0] : undefined;
}

function conditionsUnder(call: LibraryCall, keys: RegExp): Condition[] | undefined {
  const [filter] = call.args;
  if (!filter || hasRole(filter.value, 'function')) return undefined;
  const root = { key: 'filter', value: filter.value, at: literalOf(call, filter) };
  return conditionsIn(call, root).filter(({ key }) => keys.test(key));
}

function comparedValues(call: LibraryCall): Operand | undefined {
  const [filter] = call.args;
  const found = conditionsUnder(call, NESTS);
  if (!filter || !found) return undefined;
  const open = found.filter(({ value }) => (value.taint?.hazards ?? 0) & HAZARD.structure);
  // A sanitiser of the project's own usually deletes keys in place, which the analysis does not follow.
  const isCleaned = ({ at }: Condition) => at?.op === 'call' && /saniti[sz]e/i.test(lastName(at.callee));
  const judged = open.map((each) => (isCleaned(each) ? { ...each, value: UNKNOWN } : each));
  return open.length > 0 ? sideBySide(call, filter.at, judged) : partsOf(filter, []);
}

function under(keys: RegExp, place: 'filter' | 'value') {
  return (call: LibraryCall): Operand | undefined => {
    const [filter] = call.args;
    const found = conditionsUnder(call, keys) ?? [];
    if (!filter || found.length === 0) return undefined;
    const own = place === 'value' && found.length === 1 ? found[0]?.at : undefined;
    return partsOf(
      { ...filter, at: own ?? filter.at },
      found.map(({ value }) => value),
    );
  };
}

/** `express-mongo-sanitize` takes the operators out of every request. */
const stripsOperators = ({ run }: LibraryCall) => run.libraries.has('express-mongo-sanitize');
const isEmbedded = ({ run }: LibraryCall) => EMBEDDED.some((name) => run.libraries.has(name));
const SCRIPT: SinkModel = { weakness: 'nosql-injection', at: under(/^\$where$/, 'filter'), hazards: HAZARD.code };
const INJECTIONS: SinkModel[] = [{ weakness: 'nosql-injection', at: comparedValues, safe: stripsOperators }, SCRIPT];
const PATTERN: SinkModel = { weakness: 'regex-injection', at: under(/^\$regex$/, 'value') };
const FILTER: SinkModel[] = [
  ...INJECTIONS.flatMap((sink): SinkModel[] => [
    { ...sink, convention: { operators: 'all' }, when: (call) => !isEmbedded(call) },
    { ...sink, convention: { operators: 'some' }, when: isEmbedded },
  ]),
  PATTERN,
];

/** Other mappers have methods of these names too, and put their conditions under `where`. */
function looksLikeFilter(call: LibraryCall): boolean {
  const { libraries } = call.run;
  if (optionOf(call, '$where')) return true;
  const usesMongo = ['mongodb', 'mongoose', 'monk', 'mongojs', ...EMBEDDED].some((name) => libraries.has(name));
  return usesMongo && hasRole(call.args[0]?.value, 'map') && !optionOf(call, 'where');
}

const changes = (call: LibraryCall) => memberAt(1, '$set')(call) ?? call.args[1];

export const mongodb: Models = {
  'mongodb.MongoClient.{connect,db}': {
    returns: 'mongodb.MongoClient',
    callback: [undefined, { type: 'mongodb.MongoClient' }],
  },
  '{monk,mongojs}': {},
  '*.collection': { evaluate: (call) => (call.args.length > 0 ? objectOf(call, COLLECTION) : undefined) },
  '{nedb,nedb-promises,@seald-io/nedb,marsdb.Collection}': { like: COLLECTION, returns: COLLECTION },
  [`{${COLLECTION},${MODEL}}.{${BY_FILTER},${UPDATES},find,count,remove,update,exists,aggregate,findAndModify}`]: {
    sinks: FILTER,
  },
  [`${COLLECTION}.{insert,insertOne,insertMany,save}`]: { sinks: writes(argumentAt(0)) },
  [`${COLLECTION}.{${UPDATES},update}`]: { sinks: writes(changes) },
  [`*.{${BY_FILTER},${UPDATES},find}`]: {
    sinks: [...INJECTIONS, PATTERN].map((sink) => ({ ...sink, when: looksLikeFilter })),
  },
  '{mongodb,bson,mongoose.Types}.{ObjectId,ObjectID}': { clears: UNTRUSTED },
  '{mongodb.ObjectId.isValid,mongoose.Types.ObjectId.isValid,mongoose.isValidObjectId}': { checks: UNTRUSTED },
  '{mongo-sanitize,mongoose.sanitizeFilter,express-mongo-sanitize.sanitize}': { clears: HAZARD.structure },

  'mongoose.{model,Connection.model}': { returns: MODEL },
  'mongoose.createConnection': { returns: 'mongoose.Connection' },
  'mongoose.models.*': { type: MODEL },
  [`${MODEL}{,.create,.insertMany}`]: { sinks: savesModel(argumentAt(0)) },
  [`${MODEL}.{${UPDATES},update,findByIdAndUpdate}`]: { sinks: savesModel(changes) },
  [`${MODEL}.{find,findOne,findById,where,select,populate,exec}`]: {
    returns: MODEL,
    callback: [undefined, { type: MODEL }],
  },
  [`${MODEL}.$where`]: { returns: MODEL, sinks: [{ ...SCRIPT, at: [0] }] },
};
