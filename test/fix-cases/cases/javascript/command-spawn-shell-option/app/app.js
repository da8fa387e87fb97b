import { spawn } from 'node:child_process';
import express from 'express';

const app = express();

app.get('/local-time', (req, res) => {
  const child = spawn('date', ['-d', `@${req.query.epoch}`, '+%H:%M'], {
    shell: true,
    env: { ...process.env, TZ: 'UTC-2' },
  });
  let output = '';
  child.stdout.on('data', (chunk) => (output += chunk));
  child.on('close', (code) => res.json({ code, time: output.trim() }));
});

export default app;
