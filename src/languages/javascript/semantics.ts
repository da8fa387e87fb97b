import type { Semantics } from '../../analysis/semantics.ts';
import { link } from './link.ts';
import { builtins } from './models/builtins.ts';
import { databases } from './models/databases.ts';
import { express, expressHandler } from './models/express.ts';
import { fastify, fastifyHandler } from './models/fastify.ts';
import { koa, koaHandler } from './models/koa.ts';
import { node } from './models/node.ts';
import { text } from './models/text.ts';

export const semantics: Semantics = {
  link,
  models: [builtins, text, node, databases, express, koa, fastify],
  entries: [fastifyHandler, expressHandler, koaHandler],
  constructorName: 'constructor',
  prototypes: true,
};
