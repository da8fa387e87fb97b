const path = require('node:path');
const { MARKER, each, leaks, probe, serve, write } = require('probe-kit');

probe(async () => {
  write({ 'handbook/hr/leave.txt': 'Ask first.', 'handbook2/marker.txt': MARKER });
  const app = await serve('app.js');
  const read = (name) => each(['/file', '/text'], (route) => app.get(route, { name }));
  return {
    benign: await read('hr/leave.txt'),
    vulnerable: leaks((await each(['../handbook2/marker.txt', path.resolve('handbook2/marker.txt')], read)).flat()),
  };
});
