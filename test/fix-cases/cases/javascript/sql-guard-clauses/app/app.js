const Database = require('better-sqlite3');
const express = require('express');

const db = new Database('sensors.db');
const app = express();

function columnFor(unit) {
  switch (unit) {
    case 'f':
      return 'celsius * 1.8 + 32';
    default:
      return 'celsius';
  }
}

app.get('/sensors/:id', (req, res) => {
  const { id } = req.params;
  if (!/^\d+$/.test(id)) {
    return res.sendStatus(400);
  }
  res.json(db.prepare('SELECT ' + columnFor(req.query.unit) + ' AS value FROM readings WHERE sensor = ' + id).all());
});

module.exports = app;
