const Database = require('better-sqlite3');
const express = require('express');

const db = new Database('cards.db');
const app = express();

app.post('/stamp', (req, res) => {
  const parts = req.query.code.split(':');
  const card = db.prepare(`SELECT owner, stamps FROM cards WHERE code = '${parts.shift()}'`);
  const before = card.get();
  if (!before) return res.sendStatus(404);
  db.prepare('UPDATE cards SET stamps = stamps + ? WHERE owner = ?').run(Number(parts.shift() ?? 1), before.owner);
  res.json({ before, after: card.get() });
});

module.exports = app;
