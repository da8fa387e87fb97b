const fastify = require('fastify')();
const knex = require('knex')({ client: 'better-sqlite3', connection: { filename: 'links.db' }, useNullAsDefault: true });

fastify.get('/tracked', async ({ query }) => {
  return knex.raw("SELECT url FROM links WHERE public AND url LIKE '%?utm%' AND owner = '" + query.owner + "'");
});

module.exports = fastify;
