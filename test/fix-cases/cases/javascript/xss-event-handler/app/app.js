const express = require('express');

const app = express();

app.get('/button', (req, res) => {
  const size = req.query.size;
  res.send(`<script>function choose(size) { window.chosen = size; }</script>
<button onclick="choose('${size}')">Choose</button>`);
});

module.exports = app;
