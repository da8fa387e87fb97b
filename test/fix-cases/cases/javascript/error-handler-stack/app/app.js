const express = require('express');

const app = express();
app.use(express.json());

app.post('/total', (req, res) => {
  res.json({ total: req.body.lines.reduce((sum, line) => sum + line.amount, 0) });
});

app.use((err, req, res, next) => {
  res.status(err.status || 500).json({ error: 'request failed', stack: err.stack });
});

module.exports = app;
