const express = require('express');

const app = express();

app.get('/', (req, res) => {
  const state = { filter: req.query.filter ?? null, pageSize: 20 };
  res.send(`<div id="root"></div>
<script>window.__STATE__ = ${JSON.stringify(state)};</script>`);
});

module.exports = app;
