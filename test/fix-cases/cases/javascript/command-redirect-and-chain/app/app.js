const { exec } = require('node:child_process');
const express = require('express');

const app = express();

app.post('/reports', (req, res) => {
  const team = req.query.team;
  const command = 'grep -F -e ' + team + ' hours.csv > report.csv && echo saved for ' + team;
  exec(command, (error, stdout) => {
    res.status(error ? 404 : 201).json({ message: stdout });
  });
});

module.exports = app;
