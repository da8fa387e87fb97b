import type { Semantics } from '../../analysis/semantics.ts';
import { link } from './link.ts';
import { adonis } from './models/adonis.ts';
import { browser } from './models/browser.ts';
import { builtins } from './models/builtins.ts';
import { clients } from './models/clients.ts';
import { crypto } from './models/crypto.ts';
import { databases } from './models/databases.ts';
import { egg } from './models/egg.ts';
import { express, expressHandler } from './models/express.ts';
import { fastify, fastifyHandler } from './models/fastify.ts';
import { graphql, resolver } from './models/graphql.ts';
import { interpreters } from './models/interpreters.ts';
import { koa, koaHandler } from './models/koa.ts';
import { logs } from './models/logs.ts';
import { mappers } from './models/mappers.ts';
import { middleware } from './models/middleware.ts';
import { mongodb } from './models/mongodb.ts';
import { nest, nestHandler } from './models/nest.ts';
import { next, nextHandler } from './models/next.ts';
import { node } from './models/node.ts';
import { numbers } from './models/numbers.ts';
import { paths } from './models/paths.ts';
import { prototypes } from './models/prototypes.ts';
import { innerHtml, react } from './models/react.ts';
import { records } from './models/records.ts';
import { schemas } from './models/schemas.ts';
import { functionHandler, servers } from './models/servers.ts';
import { settings, switches } from './models/settings.ts';
import { text } from './models/text.ts';
import { uploads } from './models/uploads.ts';
import { validatorChains } from './models/validator-chains.ts';

export const semantics: Semantics = {
  link,
  models: [
    builtins,
    numbers,
    text,
    node,
    paths,
    crypto,
    settings,
    interpreters,
    prototypes,
    clients,
    logs,
    databases,
    mappers,
    mongodb,
    records,
    express,
    koa,
    egg,
    adonis,
    graphql,
    fastify,
    nest,
    next,
    servers,
    middleware,
    validatorChains,
    schemas,
    uploads,
    browser,
    react,
  ],
  entries: [nestHandler, nextHandler, fastifyHandler, expressHandler, koaHandler, functionHandler, resolver],
  bindings: [...switches, innerHtml],
  constructorName: 'constructor',
  prototypes: true,
};
