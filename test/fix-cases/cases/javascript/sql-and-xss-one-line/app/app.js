const db = require('better-sqlite3')('shelves.db');
const escapeHtml = require('escape-html');
const express = require('express');

const app = express();

app.get('/about', (req, res) => res.send(`<p>Hello, ${escapeHtml(req.query.name)}</p>`));

app.get('/shelf', (req, res) => {
  const { label } = req.query;
  res.send(`<p>${label}: ${db.prepare(`SELECT count(*) AS n FROM items WHERE shelf = '${label}'`).get().n} items</p>`);
});

module.exports = app;
