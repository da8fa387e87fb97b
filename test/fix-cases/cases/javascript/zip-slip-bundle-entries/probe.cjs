const fs = require('node:fs');
const { each, probe, serve } = require('probe-kit');

probe(async () => {
  const { gzipSync } = require('node:zlib');
  const app = await serve('app.js');
  const send = (names) => {
    const archive = gzipSync(JSON.stringify(names.map((name) => ({ name, text: name })))).toString('base64');
    return app.send('POST', '/import', { json: { archive } });
  };
  const benign = [await send(['index.html', 'blog/été 1.html']), fs.readdirSync('site', { recursive: true }).sort()];
  await each([['../escaped'], ['../site-old/escaped']], send);
  return { benign, vulnerable: fs.existsSync('escaped') || fs.existsSync('site-old/escaped') };
});
