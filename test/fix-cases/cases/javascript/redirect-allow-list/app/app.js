const express = require('express');

const PARTNERS = new Set(['https://maps.example/', 'https://tickets.example/']);
const app = express();

app.get('/go', (req, res) => {
  const { to } = req.query;
  if (PARTNERS.has(to)) {
    return res.redirect(to);
  }
  res.redirect(`/search?q=${encodeURIComponent(to)}`);
});

module.exports = app;
