const Database = require('better-sqlite3');
const express = require('express');

const db = new Database('photos.db');
const app = express();

// /photos?id=1&id=3
app.get('/photos', (req, res) => {
  res.json(db.prepare(`SELECT caption FROM photos WHERE shared AND id IN (${req.query.id})`).all());
});

module.exports = app;
