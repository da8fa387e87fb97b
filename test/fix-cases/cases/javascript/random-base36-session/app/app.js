const express = require('express');

const sessions = new Set();
const app = express();

app.post('/sessions', (req, res) => {
  const sessionToken = Math.random().toString(36).slice(2, 10);
  sessions.add(sessionToken);
  res.status(201).json({ sessionToken });
});

module.exports = app;
