const express = require('express');

const app = express();

app.get('/currency', (req, res) => {
  res.setHeader('Set-Cookie', 'currency=' + req.query.code + '; Path=/; HttpOnly; Secure; SameSite=Lax');
  res.sendStatus(204);
});

module.exports = app;
