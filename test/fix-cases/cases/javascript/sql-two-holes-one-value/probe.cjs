const { MARKER, each, leaks, probe, serve, sqlite } = require('probe-kit');

probe(async () => {
  sqlite('index.db', `
    CREATE TABLE releases (name TEXT, version TEXT);
    INSERT INTO releases VALUES ('@acme/ui', '1.0'), ('@acme/ui', '2.0-beta'), ('@acme/db', '3.1'), ('internal', '${MARKER}');
  `);
  const app = await serve('app.js');
  const show = (parts) => app.get(`/packages/${parts.map(encodeURIComponent).join('/')}`);
  return {
    benign: await each([['acme', 'ui'], ['acme', 'db'], ['other', 'ui']], show),
    vulnerable: leaks(await each([["x' OR 1=1 --", 'ui'], ['acme', "x' OR '1'='1"]], show)),
  };
});
