const express = require('express');

const app = express();
app.use(express.json());

app.post('/door', (req, res) => {
  const { badge } = req.body;
  console.warn(`door refused for ${badge} at gate 2`);
  res.status(403).json({ badge });
});

module.exports = app;
