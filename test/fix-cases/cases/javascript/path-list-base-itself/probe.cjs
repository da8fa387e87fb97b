const { MARKER, each, leaks, probe, serve, write } = require('probe-kit');

probe(async () => {
  write({ 'share/readme.txt': '', 'share/music/song.ogg': '', [MARKER]: '', [`shared-secrets/${MARKER}`]: '' });
  const app = await serve('app.js');
  const list = (query) => app.get('/', query);
  return {
    benign: await each([{}, { dir: '/' }, { dir: 'music' }, { dir: '/music/' }], list),
    vulnerable: leaks(await each([{ dir: '..' }, { dir: '../shared-secrets' }], list)),
  };
});
