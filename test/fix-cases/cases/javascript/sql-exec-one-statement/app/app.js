#!/usr/bin/env node
'use strict';

const Sqlite = require('better-sqlite3');
const express = require('express');

const store = new Sqlite('pages.db');
const app = express();

app.route('/pages/:id/views').post((req, res) => {
  const client = req.get('X-Client') || 'unknown';
  store.exec("UPDATE pages SET views = views + 1, client = '" + client + "' WHERE id = " + req.params.id);
  res.status(204).end();
});

if (require.main === module) app.listen(3000, '127.0.0.1');
module.exports = app;
