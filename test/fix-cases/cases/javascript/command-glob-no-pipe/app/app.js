const { execSync } = require('child_process');
const express = require('express');

const app = express();

app.get('/search', (req, res) => {
  try {
    const found = execSync(`grep -h -F -e '${req.query.text}' logs/*.log`);
    res.type('text').send(found);
  } catch {
    res.sendStatus(404);
  }
});

module.exports = app;
