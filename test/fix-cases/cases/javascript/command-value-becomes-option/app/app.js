const { exec } = require('child_process');
const express = require('express');

const app = express();

app.get('/merged', (req, res) => {
  const execFile = 'executives.txt';
  if (req.query.list.includes('/')) return res.sendStatus(400);
  exec(`sort ${execFile} ${req.query.list}`, { cwd: 'lists' }, (error, stdout) => {
    res.json({ ok: !error, names: stdout.split('\n') });
  });
});

module.exports = app;
