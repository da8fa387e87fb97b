const { PGlite } = require('@electric-sql/pglite');
const express = require('express');

const db = new PGlite();
const app = express();
app.locals.db = db;

app.get('/due', async (req, res) => {
  const days = req.query.days ?? 7;
  try {
    const result = await db.query(
      `SELECT title FROM loans WHERE NOT returned AND due <= DATE '2024-03-01' + INTERVAL '${days} days' ORDER BY due`,
    );
    res.json(result.rows);
  } catch {
    res.sendStatus(500);
  }
});

module.exports = app;
