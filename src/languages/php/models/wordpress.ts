import { HAZARD, HTML, HTML_ESCAPED, SQL, UNTRUSTED, URL_HOST } from '../../../analysis/hazards.ts';
import type { LibraryCall, Models } from '../../../analysis/library/model.ts';
import { stringAt, valueAt } from '../../../analysis/library/operands.ts';
import { pathSink } from '../../../analysis/library/paths.ts';
import { namedSwitch, PASSWORD_HASHER, SECURE_GENERATOR } from '../../../analysis/library/settings/index.ts';
import { type SqlConvention, sqlSink } from '../../../analysis/library/sql.ts';
import { hazardsToStore, noteStored, readStored, storedKeys } from '../../../analysis/library/stored/stores.ts';
import { condition } from '../../../analysis/solver/comparisons.ts';
import { itemsOf, stored } from '../../../analysis/solver/containers.ts';
import { registerHandler } from '../../../analysis/solver/handlers.ts';
import { join } from '../../../analysis/solver/join.ts';
import { derivedFrom } from '../../../analysis/solver/library-calls.ts';
import { concatenate } from '../../../analysis/solver/strings.ts';
import { NOTHING_KNOWN, rulesOut } from '../../../analysis/solver/taint.ts';
import {
  constantOf,
  hasRole,
  SCALAR,
  stringIn,
  TRUSTED,
  UNKNOWN,
  type Value,
} from '../../../analysis/solver/values.ts';
import { callableAt, resolveCallable } from '../runtime/callables.ts';
import { mapped } from './arrays.ts';
import { escapes } from './escapers.ts';
import { EMAIL } from './filters.ts';
import { HEADER, INPUT, inputNamed } from './framework-requests.ts';
import { firstArgument, pageSinks } from './output.ts';
import { requestText } from './request.ts';
import { REDIRECT, stringsIn } from './symfony.ts';

const WPDB: SqlConvention = {
  dialect: 'mysql',
  placeholder: '%s',
  binding: 'spread',
  inlines: true,
  bindsText: true,
  variant: 'wpdb',
};
const ACTION = /^(wp_ajax|admin_post)_(nopriv_)?(.+)$/;
const SHORTCODE = 'wordpress.shortcode-result';

function addAction(call: LibraryCall): Value {
  const [, kind, isPublic, name] = ACTION.exec(stringAt(call, 0) ?? '') ?? [];
  const pattern = `/wp-admin/admin-${kind === 'wp_ajax' ? 'ajax' : 'post'}.php?action=${name}`;
  const routes = [{ method: 'ANY', pattern, behindLogin: !isPublic }];
  if (kind) registerHandler(call.run, callableAt(call, 1), { parameters: [], routes });
  return SCALAR;
}

function registerRestRoute(call: LibraryCall): Value {
  const given = valueAt(call, 2);
  const pattern = `/wp-json/${stringAt(call, 0) ?? '*'}/${(stringAt(call, 1) ?? '*').replace(/^\//, '')}`;
  const endpoints = given?.kind !== 'thing' ? [] : stored(given, 'callback') ? [given] : itemsOf(given);
  for (const endpoint of endpoints.filter((each) => hasRole(each, 'map'))) {
    const permission = stored(endpoint, 'permission_callback');
    const behindLogin = permission !== undefined && stringIn(permission) !== '__return_true';
    const methods = stringsIn(stored(endpoint, 'methods')).flatMap((each) => each.split(/,\s*/));
    const routes = (methods.length > 0 ? methods : ['GET']).map((method) => ({ method, pattern, behindLogin }));
    const action = resolveCallable(call, stored(endpoint, 'callback') ?? UNKNOWN);
    registerHandler(call.run, action, { parameters: [{ type: 'WP_REST_Request' }], routes });
  }
  return SCALAR;
}

/** Whoever may write a post chooses a shortcode's attributes. */
function addShortcode(call: LibraryCall): Value {
  registerHandler(call.run, callableAt(call, 1), { parameters: [{ source: 'form' }], returns: SHORTCODE });
  return SCALAR;
}

/** Without an address it builds on the one that was requested, which it does not escape. */
function changeQuery(call: LibraryCall): Value {
  const withAddress = call.method === 'add_query_arg' && !hasRole(valueAt(call, 0), 'map') ? 3 : 2;
  const address = valueAt(call, withAddress - 1) ?? requestText(call, undefined, UNTRUSTED & ~HTML);
  const added = derivedFrom(
    call.run,
    call.at,
    call.args.slice(0, withAddress - 1).map(({ value }) => value),
    {},
  );
  return concatenate(
    call.run,
    call.at,
    call.method === 'add_query_arg' ? [address, constantOf('?'), added] : [address],
  );
}

/** Options are one store, and the fields of posts, users, terms and comments one each. Their key comes after any id. */
function storeAndKey(call: LibraryCall): [store: string, position: number] {
  const kind = /_(\w+_meta)$/.exec(call.method)?.[1];
  return [`wordpress ${kind ?? 'options'}`, kind ? 1 : 0];
}

function keepValue(call: LibraryCall): Value {
  const { run } = call;
  const [store, position] = storeAndKey(call);
  const key = stringAt(call, position);
  if (key !== undefined) noteStored(run, store, key, hazardsToStore(run, valueAt(call, position + 1)?.taint));
  return SCALAR;
}

/** Settings often hold markup on purpose, so no fix escapes them. */
function keptValue(call: LibraryCall): Value {
  const [store, position] = storeAndKey(call);
  const key = stringAt(call, position);
  if (key === undefined || !storedKeys(call.run, store).includes(key)) return UNKNOWN;
  return derivedFrom(call.run, call.at, [readStored(call, store, key)], { opaque: true });
}

export const WORDPRESS_DEBUG = namedSwitch(/^#WP_DEBUG_DISPLAY$/, 'debug-mode', [true]);

export const wordpress: Models = {
  'wordpress.$wpdb': { type: 'wpdb' },
  'wpdb.{query,get_results,get_row,get_var,get_col}': { sinks: [sqlSink(WPDB)] },
  'wpdb.prepare': { sinks: [sqlSink({ dialect: 'mysql', escapes: true })], evaluate: () => TRUSTED },
  'wpdb.{$prefix,$base_prefix,$posts,$postmeta,$users,$usermeta,$options,$comments,$terms,$term_taxonomy}': {
    getter: true,
    evaluate: () => TRUSTED,
  },
  'wpdb.$last_error': { source: 'error' },
  'wpdb.esc_like': escapes(0),
  '{wordpress.esc_sql,wpdb._real_escape,wpdb.escape,wordpress.wp_slash}': escapes(HAZARD.sqlQuoted),
  'wordpress.sanitize_sql_orderby': escapes(SQL),
  '*.{get_results,get_row,get_var,get_col}': { like: '*.query' },

  'wordpress.{esc_html,esc_attr,esc_textarea,esc_xml,esc_html__,esc_attr__}': escapes(HTML_ESCAPED | HAZARD.sqlQuoted),
  'wordpress.{esc_url,esc_js}': escapes(HTML | HAZARD.newline),
  'wordpress.{esc_url_raw,sanitize_url}': escapes((HTML & ~HAZARD.htmlSingleQuoted) | HAZARD.newline),
  'wordpress.{wp_kses,wp_kses_post,wp_kses_data,wp_filter_nohtml_kses,wp_strip_all_tags,sanitize_textarea_field}':
    escapes(HAZARD.htmlText),
  'wordpress.sanitize_text_field': { passes: [0], clears: HAZARD.htmlText | HAZARD.newline | HAZARD.structure },
  'wordpress.sanitize_{key,title,title_with_dashes,file_name,html_class,hex_color}': escapes(UNTRUSTED),
  'wordpress.sanitize_user': escapes(HAZARD.htmlText | HAZARD.newline),
  'wordpress.sanitize_email': escapes(EMAIL),
  'wordpress.is_email': { checks: EMAIL },
  'wordpress.{absint,wp_parse_id_list,rest_sanitize_boolean,wp_validate_boolean,wp_verify_nonce,current_user_can}': {
    scalar: true,
  },
  'wordpress.wp_basename': { like: 'php.basename' },
  'wordpress.wp_parse_url': { like: 'php.parse_url' },
  'wordpress.wp_json_encode': { like: 'php.json_encode' },
  'wordpress.{wp_unslash,stripslashes_deep}': { passes: [0], restores: HAZARD.sqlQuoted, preserves: true },
  'wordpress.map_deep': { evaluate: (call) => mapped(call, 1, 0) },
  'wordpress.validate_file': {
    evaluate: (call) => condition(NOTHING_KNOWN, rulesOut(valueAt(call, 0)?.taint, HAZARD.pathDots)),
  },
  'wordpress.apply_filters': { evaluate: (call) => valueAt(call, 1) },
  'wordpress.wp_parse_args': { evaluate: (call) => join(call.args.map(({ value }) => value)) },
  'wordpress.shortcode_atts': { evaluate: (call) => valueAt(call, 1) },
  'wordpress.{add_query_arg,remove_query_arg}': { evaluate: changeQuery },
  'wordpress.{admin_url,home_url,site_url,network_admin_url,self_admin_url,rest_url}': escapes(URL_HOST),
  'wordpress.wp_nonce_url': escapes(HTML),
  'wordpress.{selected,checked,disabled,wp_create_nonce,wp_nonce_field,paginate_links,wp_insert_post,do_action}': {
    passes: [],
  },
  'wordpress.{wp_get_attachment_url,wp_get_attachment_image,wp_get_post_terms,wp_handle_upload,wp_upload_dir}': {
    passes: [],
  },
  '{WP_Query,WP_User_Query,WP_User,WP_Error}': { passes: [] },
  'wordpress.get_query_var': INPUT,
  'wordpress.{add,update}_{option,site_option,post_meta,user_meta,term_meta,comment_meta}': { evaluate: keepValue },
  'wordpress.get_{option,site_option,post_meta,user_meta,term_meta,comment_meta}': { evaluate: keptValue },

  'wordpress.wp_die': { sinks: pageSinks(firstArgument), aborts: true },
  'wordpress._e': { sinks: pageSinks(firstArgument) },
  'wordpress.{wp_send_json,wp_send_json_success,wp_send_json_error}': { aborts: true },
  'wordpress.wp_redirect': { sinks: [{ ...REDIRECT, convention: { framework: 'wordpress' } }] },
  'wordpress.wp_safe_redirect': { sinks: [{ ...REDIRECT, safe: true }] },
  'wordpress.wp_validate_redirect': escapes(URL_HOST & ~HAZARD.requestHost),
  'wordpress.{wp_remote_get,wp_remote_post,wp_remote_head,wp_remote_request,wp_remote_fopen}': {
    sinks: [{ weakness: 'ssrf', at: [0] }],
  },
  'wordpress.wp_safe_remote_{get,post,head,request}': { sinks: [{ weakness: 'ssrf', at: [0], safe: true }] },
  'wordpress.maybe_unserialize': { like: 'php.unserialize' },
  'wordpress.{wp_delete_file,wp_mkdir_p}': { sinks: [pathSink(0)] },
  'wordpress.{locate_template,get_template_part}': { sinks: [{ weakness: 'file-inclusion', at: [0] }] },
  'wordpress.wp_hash_password': { sinks: PASSWORD_HASHER },
  'wordpress.{wp_rand,wp_generate_password}': SECURE_GENERATOR,

  'wordpress.add_action': { evaluate: addAction },
  'wordpress.add_shortcode': { evaluate: addShortcode },
  [SHORTCODE]: { sinks: pageSinks(firstArgument).filter(({ weakness }) => weakness === 'xss') },
  'wordpress.register_rest_route': { evaluate: registerRestRoute },
  'WP_REST_Server.#READABLE': { constant: 'GET' },
  'WP_REST_Server.#CREATABLE': { constant: 'POST' },
  'WP_REST_Server.#EDITABLE': { constant: 'POST, PUT, PATCH' },
  'WP_REST_Server.#DELETABLE': { constant: 'DELETE' },
  'WP_REST_Request.{get_param,get_params,get_json_params,get_body_params,get_query_params,get_body}': INPUT,
  'WP_REST_Request.get_header': HEADER,
  'WP_REST_Request.[]': { getter: true, evaluate: (call) => inputNamed(call, undefined) },
};
