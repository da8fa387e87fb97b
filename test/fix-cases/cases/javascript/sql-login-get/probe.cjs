const { MARKER, each, leaks, probe, serve, sqlite } = require('probe-kit');

probe(async () => {
  sqlite('members.db', `
    CREATE TABLE members (name TEXT, badge TEXT, pin TEXT);
    INSERT INTO members VALUES ('${MARKER}', 'B0', '9999'), ('Ada', 'B1', '0042');
  `);
  const app = await serve('app.js');
  const enter = ([badge, pin]) => app.send('POST', '/enter', { form: { badge, pin } });
  return {
    benign: await each([['B1', '0042'], ['B1', '42'], ['B7', '']], enter),
    vulnerable: leaks(await each([["B0' --", ''], ['B1', "x' OR '1'='1"]], enter)),
  };
});
