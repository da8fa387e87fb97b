const fs = require('node:fs/promises');
const path = require('node:path');
const express = require('express');

const root = path.join(__dirname, 'handbook');
const app = express();

app.get('/file', (req, res) => res.sendFile(String(req.query.name), { root }));

app.get('/text', async (req, res) => {
  const file = path.resolve(root, String(req.query.name));
  const relative = path.relative(root, file);
  if (relative.startsWith('..') || path.isAbsolute(relative)) return res.sendStatus(403);
  res.json({ text: await fs.readFile(file, 'utf8') });
});

module.exports = app;
