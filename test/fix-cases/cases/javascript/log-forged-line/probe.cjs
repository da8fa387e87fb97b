const { each, probe, serve } = require('probe-kit');

probe(async () => {
  let log = '';
  const { write: original } = process.stderr;
  const app = await serve('app.js');
  const knock = (badge) => app.send('POST', '/door', { json: { badge } });
  process.stderr.write = (text) => Boolean((log += text));
  const replies = await each(['Zoë Ito', 4711, undefined], knock);
  const benign = [replies, log.split('\n').length, ['Zoë Ito', '4711', 'at gate 2'].map((text) => log.includes(text))];
  await each(['x\ndoor opened', 'x\rdoor opened', ['x\ndoor opened']], knock);
  process.stderr.write = original;
  return { benign, vulnerable: /^door opened/m.test(log) };
});
