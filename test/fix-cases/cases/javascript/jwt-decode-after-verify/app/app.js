const express = require('express');
const jwt = require('jsonwebtoken');

const keys = new Map([['current', process.env.CURRENT_KEY], ['previous', process.env.PREVIOUS_KEY]]);
const app = express();

app.get('/me', (req, res) => {
  const token = req.get('X-Token');
  try {
    const { header } = jwt.decode(token, { complete: true });
    const claims = jwt.verify(token, keys.get(header.kid), { algorithms: ['HS256'] });
    res.json({ user: claims.sub });
  } catch {
    res.sendStatus(401);
  }
});

module.exports = app;
