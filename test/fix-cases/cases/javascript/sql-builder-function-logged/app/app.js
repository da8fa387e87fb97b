const Database = require('better-sqlite3');
const debug = require('node:util').debuglog('sql');
const express = require('express');
const queries = require('./queries');

const db = new Database('orders.db');
const app = express();

app.get('/orders', (req, res) => {
  const sql = queries.ordersByStatus(req.query.status || 'open');
  debug('running %j', sql);
  res.json(db.prepare(sql).all());
});

module.exports = app;
