const express = require('express');
const { booksBy } = require('./books');

const app = express();

app.get('/books', async (req, res) => {
  const author = req.query.author;
  res.json(await booksBy(author));
});

app.get('/thanks', (req, res) => {
  const name = req.query.name;
  res.send(`<h1>Thank you for your order, ${name}!</h1>`);
});

app.get('/basket/continue', (req, res) => {
  const back = req.query.back || '/books';
  res.redirect(back);
});

module.exports = app;
