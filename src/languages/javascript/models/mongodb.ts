import { HAZARD, UNTRUSTED } from '../../../analysis/hazards.ts';
import type { LibraryCall, Models, Operand, SinkModel } from '../../../analysis/library/model.ts';
import { objectOf, optionOf } from '../../../analysis/library/operands.ts';
import { entriesOf, itemsOf, REST, stored } from '../../../analysis/solver/containers.ts';
import { alternatives } from '../../../analysis/solver/join.ts';
import { hasRole, type Value } from '../../../analysis/solver/values.ts';
import { memberAt, partsOf } from './origins.ts';
import { argumentAt, savesModel, writes } from './records.ts';

const COLLECTION = 'mongodb.Collection';
const MODEL = 'mongoose.Model';
const MAX_NESTING = 5;
const BY_FILTER = 'findOne,findOneAndDelete,findOneAndRemove,deleteOne,deleteMany,countDocuments';
const UPDATES = 'updateOne,updateMany,replaceOne,findOneAndUpdate,findOneAndReplace';
/** Operators whose operand is a filter again. Any other takes its operand as plain data. */
const NESTS = /^(?:[^$]|\$(?:or|and|nor|not|elemMatch|match)$)/;

/** Each value in a filter, with the key that it stands under. */
function conditionsIn(call: LibraryCall, key: string, filter: Value, depth = MAX_NESTING): [string, Value][] {
  if (depth === 0 || !NESTS.test(key)) return [[key, filter]];
  return alternatives(filter, call.run.state.known).flatMap((value) => {
    if (hasRole(value, 'list')) return itemsOf(value).flatMap((item) => conditionsIn(call, key, item, depth - 1));
    if (!hasRole(value, 'map')) return [[key, value]];
    const rest = stored(value, REST);
    const members = rest ? [...entriesOf(value), [key, rest] as const] : entriesOf(value);
    return members.flatMap(([name, member]) => conditionsIn(call, name, member, depth - 1));
  });
}

function under(keys: RegExp) {
  return (call: LibraryCall): Operand | undefined => {
    const [filter] = call.args;
    if (!filter || hasRole(filter.value, 'function')) return undefined;
    const found = conditionsIn(call, 'filter', filter.value).flatMap(([key, value]) => (keys.test(key) ? [value] : []));
    return found.length > 0 || keys === NESTS ? partsOf(filter, found) : undefined;
  };
}

/** `express-mongo-sanitize` takes the operators out of every request. */
const stripsOperators = ({ run }: LibraryCall) => run.libraries.has('express-mongo-sanitize');
const SCRIPT: SinkModel = { weakness: 'nosql-injection', at: under(/^\$where$/), hazards: HAZARD.code };
const FILTER: SinkModel[] = [
  { weakness: 'nosql-injection', at: under(NESTS), safe: stripsOperators },
  SCRIPT,
  { weakness: 'regex-injection', at: under(/^\$regex$/) },
];

/** Other mappers have methods of these names too, and put their conditions under `where`. */
function looksLikeFilter(call: LibraryCall): boolean {
  const { libraries } = call.run;
  if (optionOf(call, '$where')) return true;
  const usesMongo = ['mongodb', 'mongoose', 'nedb', 'marsdb'].some((name) => libraries.has(name));
  return usesMongo && hasRole(call.args[0]?.value, 'map') && !optionOf(call, 'where');
}

const changes = (call: LibraryCall) => memberAt(1, '$set')(call) ?? call.args[1];

export const mongodb: Models = {
  'mongodb.MongoClient.{connect,db}': {
    returns: 'mongodb.MongoClient',
    callback: [undefined, { type: 'mongodb.MongoClient' }],
  },
  '*.collection': { evaluate: (call) => (call.args.length > 0 ? objectOf(call, COLLECTION) : undefined) },
  '{nedb,nedb-promises,@seald-io/nedb,marsdb.Collection}': { like: COLLECTION, returns: COLLECTION },
  [`{${COLLECTION},${MODEL}}.{${BY_FILTER},${UPDATES},find,count,remove,update,exists,aggregate,findAndModify}`]: {
    sinks: FILTER,
  },
  [`${COLLECTION}.{insert,insertOne,insertMany,save}`]: { sinks: writes(argumentAt(0)) },
  [`${COLLECTION}.{${UPDATES},update}`]: { sinks: writes(changes) },
  [`*.{${BY_FILTER},${UPDATES},find}`]: { sinks: FILTER.map((sink) => ({ ...sink, when: looksLikeFilter })) },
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
