const express = require('express');

const app = express();

app.get('/json', (req, res) => res.json({ snippet: `<b>${req.query.text}</b>` }));

app.get('/object', (req, res) => res.send({ text: req.query.text }));

app.get('/text', (req, res) => {
  res.set('Content-Type', 'text/plain');
  res.send('You said: ' + req.query.text);
});

module.exports = app;
