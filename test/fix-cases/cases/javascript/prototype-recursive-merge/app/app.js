const express = require('express');
const merge = require('./merge');

const settings = { theme: 'light', mail: { weekly: true, mentions: true } };
const app = express();

app.patch('/settings', express.json(), (req, res) => {
  res.json(merge(settings, req.body));
});

module.exports = app;
