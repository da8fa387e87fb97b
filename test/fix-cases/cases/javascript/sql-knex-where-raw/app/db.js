module.exports = require('knex')({
  client: 'better-sqlite3',
  connection: { filename: 'cellar.db' },
  useNullAsDefault: true,
});
