import { HAZARD, HTML_ESCAPED, SQL } from '../../../analysis/hazards.ts';
import type { LibraryCall, Models } from '../../../analysis/library/model.ts';
import { objectOf, stringAt, valueAt } from '../../../analysis/library/operands.ts';
import { isExpression, lastName } from '../../../analysis/library/settings/surroundings.ts';
import { genericInstance } from '../../../analysis/solver/classes.ts';
import { hasRole, UNKNOWN, type Value } from '../../../analysis/solver/values.ts';
import { classNamed } from '../runtime/callables.ts';
import { querying } from './databases.ts';
import { escapes } from './escapers.ts';
import { filtered } from './filters.ts';
import { HEADER, INPUT, inputNamed, wholeInput } from './framework-requests.ts';
import { textCondition } from './query-builders.ts';

// CodeIgniter 3, whose classes begin with `CI_`, and CodeIgniter 4.

const DATABASE = 'CodeIgniter.Database.BaseConnection';
const REQUEST = 'CodeIgniter.HTTP.IncomingRequest';
const MODEL = 'CodeIgniter.Model';

function instanceNamed(call: LibraryCall, ...names: string[]): Value {
  const type = names.map((name) => classNamed(call, name)).find((each) => hasRole(each, 'class'));
  return hasRole(type, 'class') ? genericInstance(call.run, type) : UNKNOWN;
}

/** The loader leaves each model and library on the controller, under the name of its class. */
function loaded(call: LibraryCall): Value {
  const member = isExpression(call.at) ? lastName(call.at) : '';
  return member.startsWith('$') ? instanceNamed(call, member.slice(1)) : UNKNOWN;
}

function modelNamed(call: LibraryCall): Value {
  const name = stringAt(call, 0) ?? '';
  return instanceNamed(call, name, `App\\Models\\${name}`);
}

/** `getPost(name, filter)`. */
function field(call: LibraryCall): Value {
  const filter = valueAt(call, 1, 'filter');
  const value = call.args.length > 0 ? inputNamed(call, stringAt(call, 0)) : wholeInput(call);
  return filter ? filtered(call, value, filter) : value;
}

export const codeigniter: Models = {
  'CI_Controller.$input.{get,post,get_post,post_get,cookie,input_stream}': INPUT,
  'CI_Controller.$input.{user_agent,get_request_header}': HEADER,
  'CI_Controller.$input.$raw_input_stream': { source: 'text' },
  'CI_Controller.$db': { type: DATABASE },
  'CI_Controller.*': { getter: true, evaluate: loaded },
  '{CI_Model,MX_Controller}': { like: 'CI_Controller' },
  'codeigniter.get_instance': { returns: 'CI_Controller' },

  'CodeIgniter.Controller.$request': { type: REQUEST },
  'CodeIgniter.RESTful.{ResourceController,ResourcePresenter}': { like: 'CodeIgniter.Controller' },
  'CodeIgniter.HTTP.RequestInterface': { like: REQUEST },
  'Config.Services.request': { returns: REQUEST },
  'codeigniter.service': { evaluate: (call) => (stringAt(call, 0) === 'request' ? objectOf(call, REQUEST) : UNKNOWN) },
  [`${REQUEST}.{getGet,getPost,getVar,getPostGet,getGetPost,getCookie,getJsonVar,getRawInputVar}`]: { evaluate: field },
  [`${REQUEST}.{getJSON,getRawInput,getBody}`]: { evaluate: (call) => wholeInput(call) },
  [`${REQUEST}.getHeaderLine`]: HEADER,
  'codeigniter.model': { evaluate: modelNamed },

  [`${MODEL}.$db`]: { type: DATABASE },
  [`{Config.Database.connect,codeigniter.db_connect,${MODEL}.builder}`]: { returns: DATABASE },
  [`${DATABASE}.query`]: querying({ placeholder: '?', binding: 'list' }),
  [`${DATABASE}.{simple_query,simpleQuery}`]: querying({}),
  // A condition that comes with no value is written into the query as it is.
  [`{${DATABASE},${MODEL}}.{where,or_where,orWhere,having}`]: textCondition(DATABASE, 1),
  [`{${DATABASE},${MODEL}}.{table,select,from,join,like,orLike,whereIn,order_by,orderBy,group_by,groupBy,limit}`]: {
    returns: DATABASE,
  },
  [`${DATABASE}.escape`]: escapes(SQL),
  [`${DATABASE}.{escapeLikeString,escape_like_str}`]: escapes(HAZARD.sqlQuoted),
  'codeigniter.{esc,html_escape}': escapes(HTML_ESCAPED),
};
