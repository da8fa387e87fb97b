const fs = require('node:fs');
const path = require('node:path');
const { each, probe, serve, write } = require('probe-kit');

probe(async () => {
  const outside = ['var/a', 'var/uploads2/b', 'c'];
  write(Object.fromEntries([...outside, 'var/uploads/café menu.pdf', 'var/uploads/keep.pdf'].map((file) => [file, ''])));
  const app = await serve('src/app.ts');
  const remove = (key) => app.send('DELETE', `/uploads/${encodeURIComponent(key)}`);
  const benign = [await each(['café menu.pdf', 'absent.pdf'], remove), fs.readdirSync('var/uploads')];
  await each(['../a', '../uploads2/b', path.resolve('c')], remove);
  return { benign, vulnerable: !outside.every((file) => fs.existsSync(file)) };
});
