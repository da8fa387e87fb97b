const Database = require('better-sqlite3');
const express = require('express');

const db = new Database('mail.db');
const app = express();
app.use(express.json());

app.post('/boxes/:box/subjects', (req, res) => {
  const labels = req.body.labels.map((label) => `'${label}'`).join(', ');
  const rows = db.prepare(`SELECT subject FROM mail WHERE label IN (${labels}) AND box = ?`).all(req.params.box);
  res.json(rows.map((row) => row.subject));
});

module.exports = app;
