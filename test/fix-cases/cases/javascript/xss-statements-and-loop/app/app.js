'use strict';
const express = require('express');

const app = express();
app.use(express.json());

app.post('/preview', (req, res) => {
  let html = '<h1>' + req.body.title + '</h1>';
  html += '<ol>';
  req.body.guests.forEach((guest, index) => {
    html += "<li id='g" + index + "' data-table='" + guest.table + "'>" + guest.name + '</li>';
  });
  res.status(200).send(html + '</ol>');
});

module.exports = app;
