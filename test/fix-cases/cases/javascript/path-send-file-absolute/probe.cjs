const { MARKER, each, leaks, probe, serve, write } = require('probe-kit');

probe(async () => {
  const names = ['spring.txt', 'français/été 2024.txt', 'v1..2.txt'];
  write(Object.fromEntries(names.map((name) => [`public/brochures/${name}`, name])));
  write({ 'marker.txt': MARKER, 'public/brochures-old/marker.txt': MARKER });
  const app = await serve('app.js');
  const read = (file) => app.get('/brochure', { file });
  return {
    benign: await each(names, read),
    vulnerable: leaks(await each(['../../marker.txt', '../brochures-old/marker.txt', 'français/../../../marker.txt'], read)),
  };
});
