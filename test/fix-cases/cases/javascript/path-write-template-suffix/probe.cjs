const fs = require('node:fs');
const { each, probe, serve, write } = require('probe-kit');

probe(async () => {
  write({ 'drafts/2024/keep': '', 'drafts-old/keep': '' });
  const app = await serve('app.js');
  const save = (name) => app.send('PUT', '/drafts', { json: { name, content: { title: name } } });
  const benign = [await each(['idea', '2024/año nuevo', 17], save), fs.readdirSync('drafts', { recursive: true }).sort()];
  await each(['../escaped', '../drafts-old/escaped'], save);
  return { benign, vulnerable: fs.existsSync('escaped.json') || fs.existsSync('drafts-old/escaped.json') };
});
