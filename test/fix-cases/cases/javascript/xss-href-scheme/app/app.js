const express = require('express');

const app = express();

app.get('/leaving', (req, res) => {
  res.send('<p>You are leaving this site.</p><a href="' + req.query.to + '">Continue</a>');
});

module.exports = app;
