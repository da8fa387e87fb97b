const fs = require('node:fs');
const path = require('node:path');
const zlib = require('node:zlib');
const express = require('express');

const SITE = path.join(__dirname, 'site');
const app = express();

function unpack(archive, destination) {
  const entries = JSON.parse(zlib.gunzipSync(archive));
  for (const entry of entries) {
    const target = path.join(destination, entry.name);
    fs.mkdirSync(path.dirname(target), { recursive: true });
    fs.writeFileSync(target, entry.text);
  }
  return entries.length;
}

app.post('/import', express.json(), (req, res) => {
  res.json({ files: unpack(Buffer.from(req.body.archive, 'base64'), SITE) });
});

module.exports = app;
