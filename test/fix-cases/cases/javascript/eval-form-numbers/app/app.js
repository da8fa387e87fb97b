const express = require('express');

const app = express();
app.use(express.urlencoded({ extended: false }));

app.post('/split', (req, res) => {
  const amount = eval(req.body.amount);
  const people = eval(req.body.people);
  if (isNaN(amount) || isNaN(people) || people < 1) {
    return res.status(400).json({ error: 'amount and people must be numbers' });
  }
  res.json({ each: (amount / people).toFixed(2) });
});

module.exports = app;
