const express = require('express');
const knex = require('./db');

const app = express();

app.get('/wines', async (req, res) => {
  const search = String(req.query.search || '').toLowerCase();
  const wines = await knex('wines')
    .where({ listed: 1 })
    .whereRaw("lower(name) like '%" + search + "%'")
    .orderBy('name')
    .pluck('name');
  res.json(wines);
});

module.exports = app;
