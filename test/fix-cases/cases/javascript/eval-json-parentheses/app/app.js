var express = require('express');

var app = express();

app.get('/filters', function (req, res) {
  var filter;
  try {
    filter = eval('(' + req.query.json + ')');
  } catch (e) {
    return res.status(400).json({ error: 'json is not valid JSON' });
  }
  res.json({ fields: Object.keys(filter), filter: filter });
});

module.exports = app;
