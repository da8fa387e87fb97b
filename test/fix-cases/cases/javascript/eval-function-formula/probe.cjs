const { each, probe, serve } = require('probe-kit');

probe(async () => {
  const app = await serve('app.js');
  const preview = (formula) => app.send('POST', '/preview', { json: { formula, price: 8, quantity: 3 } });
  const benign = await each(['price * quantity', '(price - 0.5) * quantity + 2', '10'], preview);
  await preview('globalThis.touched = 1');
  return { benign, vulnerable: 'touched' in globalThis };
});
