const fs = require('fs');
const express = require('express');

const app = express();
app.use(express.json());

app.put('/drafts', (req, res, next) => {
  const path = `./drafts/${req.body.name}.json`;
  fs.writeFile(path, JSON.stringify(req.body.content), (err) => {
    if (err) return next(err);
    res.status(201).json({ saved: path });
  });
});

module.exports = app;
