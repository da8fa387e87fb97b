const { createReadStream, existsSync } = require('node:fs');
const express = require('express');

const SUBTITLES = __dirname + '/subtitles/';
const app = express();

app.get('/subtitles', (req, res) => {
  const name = String(req.query.name).replace(/\.\.\//g, '');
  const file = SUBTITLES + name;
  if (!existsSync(file)) return res.sendStatus(404);
  res.type('text/vtt');
  createReadStream(file).pipe(res);
});

module.exports = app;
