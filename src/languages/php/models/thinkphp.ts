import { HTML_ESCAPED } from '../../../analysis/hazards.ts';
import type { ApiModel, LibraryCall, Models } from '../../../analysis/library/model.ts';
import { stringAt } from '../../../analysis/library/operands.ts';
import { sqlSink } from '../../../analysis/library/sql.ts';
import { SCALAR, type Value } from '../../../analysis/solver/values.ts';
import { querying } from './databases.ts';
import { escaped } from './escapers.ts';
import { HEADER, inputNamed, wholeInput } from './framework-requests.ts';
import { textCondition } from './query-builders.ts';

const REQUEST = 'think.Request';
const QUERY = 'think.db.Query';

/** `input('post.id/d', default, filter)`: the method, the name and a letter for its type. */
function input(call: LibraryCall, byDefault = ''): Value {
  const [, name, type] = /^(?:\w+\.)?([^/]*)(?:\/(\w))?$/.exec(stringAt(call, 0) ?? '') ?? [];
  const filter = stringAt(call, 2) ?? byDefault;
  if (/[dfb]/.test(type ?? '') || /\b(?:int|float|bool)val\b/.test(filter)) return SCALAR;
  const value = name ? inputNamed(call, name) : wholeInput(call);
  const escapes = /htmlspecialchars|htmlentities/.test(filter);
  return escapes ? escaped({ ...call, args: [{ value, at: call.at }] }, HTML_ESCAPED) : value;
}

const FIELD: ApiModel = { evaluate: (call) => input(call) };

export const thinkphp: Models = {
  'thinkphp.input': FIELD,
  // Version 3 escapes its input for HTML unless it is given another filter.
  'thinkphp.i': { evaluate: (call) => input(call, 'htmlspecialchars') },
  [`${REQUEST}.{param,get,post,put,request,route,cookie,only,getInput}`]: FIELD,
  [`${REQUEST}.header`]: HEADER,
  [`${REQUEST}.instance`]: { returns: REQUEST },
  'think.facade.Request': { like: REQUEST },
  'think.Controller.$request': { type: REQUEST },

  '{think.{Db,facade.Db,Model},Think.Model}': { like: QUERY },
  [`{thinkphp.{db,m,d},${QUERY}.{name,table,connect,alias,join,field,order,group,limit,page,with}}`]: {
    returns: QUERY,
  },
  [`${QUERY}.{query,execute}`]: querying({}),
  [`${QUERY}.{where,whereOr,having}`]: textCondition(QUERY, 1),
  [`${QUERY}.{whereRaw,whereOrRaw,orderRaw,fieldRaw,raw}`]: { returns: QUERY, sinks: [sqlSink()] },
};
