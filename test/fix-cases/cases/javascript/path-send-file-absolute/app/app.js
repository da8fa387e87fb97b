var express = require('express');
var path = require('path');

var app = express();

app.get('/brochure', function (req, res) {
  res.sendFile(path.join(__dirname, 'public', 'brochures', req.query.file));
});

module.exports = app;
