const Database = require('better-sqlite3');
const express = require('express');

const db = new Database('news.db');
const app = express();

app.delete('/subscribers/:email', (req, res) => {
  const { email } = req.params;
  db.exec(`
    DELETE FROM topics WHERE email = '${email}';
    DELETE FROM subscribers WHERE email = '${email}';
  `);
  res.sendStatus(204);
});

module.exports = app;
