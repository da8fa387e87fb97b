const Database = require('better-sqlite3');
const app = require('fastify')();

const db = new Database('league.db');

const schema = {
  querystring: {
    type: 'object',
    properties: {
      top: { type: 'integer', minimum: 1, default: 10 },
      by: { type: 'string', enum: ['points', 'goals'], default: 'points' },
    },
  },
};

app.get('/table', { schema }, async (request) => {
  const { top, by, reverse } = request.query;
  return db.prepare(`SELECT team FROM standings ORDER BY ${by} ${reverse ? 'ASC' : 'DESC'} LIMIT ${top}`).all();
});

module.exports = app;
