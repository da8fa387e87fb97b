import type { Models } from '../../../analysis/library/model.ts';
import { pathSink } from '../../../analysis/library/paths.ts';
import { sqlSink } from '../../../analysis/library/sql.ts';
import { LEAKS } from './responses.ts';

const CONTEXT = '@adonisjs/core/http.HttpContext';
const DATABASE = '@adonisjs/lucid/services/db';

export const adonis: Models = {
  '@ioc:Adonis/Core/HttpContext.HttpContextContract': { like: CONTEXT },
  [`${CONTEXT}.params`]: { source: 'form' },
  [`${CONTEXT}.request.{input,all,only,body,qs}`]: { returnsSource: 'data' },
  [`${CONTEXT}.request.{param,params,header,headers,raw}`]: { returnsSource: 'form' },
  [`${CONTEXT}.response.status`]: { returns: 'receiver' },
  [`${CONTEXT}.response.{send,json}`]: { sinks: LEAKS },
  [`${CONTEXT}.response.redirect`]: { sinks: [{ weakness: 'open-redirect', at: [0] }] },
  [`${CONTEXT}.response.{download,attachment}`]: { sinks: [pathSink(0)] },
  [`${DATABASE}.{rawQuery,raw}`]: { sinks: [sqlSink()] },
  [`${DATABASE}.{from,query}`]: { returns: 'knex.Knex' },
  '@ioc:Adonis/Lucid/Database': { like: DATABASE },
};
