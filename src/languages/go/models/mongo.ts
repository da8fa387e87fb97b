import { HAZARD } from '../../../analysis/hazards.ts';
import type { BindingRule, Models } from '../../../analysis/library/model.ts';
import { decoder } from './binding.ts';
import { plain } from './language.ts';
import { strictParser } from './results.ts';

const DRIVER = 'go.mongodb.org/mongo-driver';
const COLLECTION = `${DRIVER}/mongo.Collection`;
const MGO = 'gopkg.in/mgo';
const weakness = 'nosql-injection';

/** The server runs the text under this key as JavaScript. */
export const WHERE_SCRIPT: BindingRule = { name: /^\$where$/, sinks: [{ weakness, at: [0], hazards: HAZARD.code }] };

export const mongo: Models = {
  [`${DRIVER}/mongo.{Connect,NewClient}`]: { returns: `${DRIVER}/mongo.Client` },
  [`${DRIVER}/mongo.Client.Database`]: { returns: `${DRIVER}/mongo.Database` },
  [`${DRIVER}/mongo.Database.Collection`]: { returns: COLLECTION },
  [`${COLLECTION}.{Find,FindOne{,AndDelete,AndReplace,AndUpdate},{Delete,Update}{One,Many},ReplaceOne,CountDocuments,Aggregate}`]:
    { sinks: [{ weakness, at: [1] }] },
  [`{${DRIVER}/bson{,/primitive},${MGO}/bson}.{M,D,A,E}`]: { evaluate: plain },
  [`${DRIVER}/bson{,/primitive}.ObjectID`]: { scalar: true },
  [`${DRIVER}/bson{,/primitive}.ObjectIDFromHex`]: strictParser(),
  [`${DRIVER}/bson.UnmarshalExtJSON`]: decoder(0, 2),

  [`${MGO}.Dial`]: { returns: `${MGO}.Session` },
  [`${MGO}.Session.{Copy,Clone}`]: { returns: 'receiver' },
  [`${MGO}.Session.DB`]: { returns: `${MGO}.Database` },
  [`${MGO}.Database.C`]: { returns: `${MGO}.Collection` },
  [`${MGO}.Collection.{Find,Remove,RemoveAll,Update,UpdateAll,Pipe}`]: { sinks: [{ weakness, at: [0] }] },
  'github.com/globalsign/mgo': { like: MGO },
};
