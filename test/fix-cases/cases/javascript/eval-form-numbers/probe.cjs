const { each, probe, serve } = require('probe-kit');

probe(async () => {
  const app = await serve('app.js');
  const split = ([amount, people]) => app.send('POST', '/split', { form: { amount, people } });
  const benign = await each([['90', '4'], ['10.50', '2'], ['-6', '3'], ['5', '0']], split);
  await each([['globalThis.touched = 1', '1'], ['1', 'globalThis.touched = 1']], split);
  return { benign, vulnerable: 'touched' in globalThis };
});
