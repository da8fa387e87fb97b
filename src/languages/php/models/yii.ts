import { HTML_ESCAPED } from '../../../analysis/hazards.ts';
import type { EntryRule, Models } from '../../../analysis/library/model.ts';
import { pathSink } from '../../../analysis/library/paths.ts';
import { escapes } from './escapers.ts';
import { INPUT } from './framework-requests.ts';
import { textCondition } from './query-builders.ts';
import { REDIRECT, routeParameter } from './symfony.ts';

const CONTROLLER = 'yii.web.Controller';
const REQUEST = 'yii.web.Request';
const QUERY = 'yii.db.Query';
const RECORD = 'yii.db.ActiveRecord';

const dashed = (name: string) => name.replace(/(?<=.)[A-Z]/g, '-$&').toLowerCase();

/** `PostController::actionViewAll($id)` answers `/post/view-all?id=…`. */
export const yiiAction: EntryRule = (view) => {
  const action = /^action([A-Z]\w*)$/.exec(view.node.name)?.[1];
  const owner = action ? view.owner() : undefined;
  if (!action || !owner?.libraryBases.some((base) => /^yii\.(?:web|rest)\./.test(base))) return undefined;
  const controller = dashed(owner.name.replace(/^.*\\|Controller$/g, ''));
  return {
    parameters: view.node.parameters.map((node) => routeParameter({ node })),
    routes: [{ method: 'ANY', pattern: `/${controller}/${dashed(action)}` }],
  };
};

export const yii: Models = {
  [`{Yii.$app,${CONTROLLER}}.$request`]: { type: REQUEST },
  'Yii.$app.getRequest': { returns: REQUEST },
  [`${REQUEST}.{get,post,getQueryParam,getBodyParam,getQueryParams,getBodyParams,getRawBody}`]: INPUT,
  'yii.rest.{Controller,ActiveController}': { like: CONTROLLER },
  [`{${CONTROLLER},Yii.$app.$response}.redirect`]: { sinks: [{ ...REDIRECT, convention: undefined }] },
  'Yii.$app.$response.sendFile': { sinks: [pathSink(0)] },
  'yii.helpers.Html.encode': escapes(HTML_ESCAPED),

  [`{${QUERY},${RECORD}.find}`]: { returns: QUERY },
  [`${QUERY}.{where,andWhere,orWhere,having,andHaving,orHaving}`]: textCondition(QUERY),
  [`${QUERY}.{select,from,with,joinWith,leftJoin,innerJoin,orderBy,groupBy,limit,offset,asArray,andFilterWhere}`]: {
    returns: QUERY,
  },
};
