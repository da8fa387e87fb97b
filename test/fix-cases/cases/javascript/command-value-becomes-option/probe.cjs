const fs = require('node:fs');
const { each, probe, serve, write } = require('probe-kit');

probe(async () => {
  write({ 'lists/executives.txt': 'Mira\n', 'lists/staff.txt': 'Tom\nAda\n' });
  const app = await serve('app.js');
  const merge = (list) => app.get('/merged', { list });
  const benign = await each(['staff.txt', 'absent.txt'], merge);
  await each(['--output=touched', 'staff.txt; touch touched', '$(touch touched)', "'; touch touched #"], merge);
  return { benign, vulnerable: fs.existsSync('lists/touched') };
});
