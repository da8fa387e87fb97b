const { execFileSync } = require('node:child_process');
const express = require('express');

const app = express();
const TAG = /^v(\d+)-(\d{8})$/;

app.get('/release', (req, res) => {
  const match = TAG.exec(`v${req.query.tag}`);
  if (!match) return res.sendStatus(400);
  const weekday = execFileSync('date', ['-u', `--date=${match[2]}`, '+%A'], { encoding: 'utf8' });
  res.json({ major: Number(match[1]), weekday: weekday.trim() });
});

module.exports = app;
