const { MARKER, each, leaks, probe, serve, write } = require('probe-kit');

probe(async () => {
  write({ 'subtitles/intro.vtt': 'Hello', 'subtitles/pt/episódio 1.vtt': 'Olá', 'marker.txt': MARKER, 'subtitles2/marker.txt': MARKER });
  const app = await serve('app.js');
  const read = (name) => app.get('/subtitles', { name });
  return {
    benign: await each(['intro.vtt', 'pt/episódio 1.vtt', 'absent.vtt'], read),
    vulnerable: leaks(await each(['../marker.txt', '....//marker.txt', '....//subtitles2/marker.txt'], read)),
  };
});
