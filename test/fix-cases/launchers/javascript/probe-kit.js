// What the JavaScript probes share. The working directory is a scratch copy of the app.
const { execFileSync, spawnSync } = require('node:child_process');
const { once } = require('node:events');
const fs = require('node:fs');
const http = require('node:http');
const https = require('node:https');
const { createRequire } = require('node:module');
const path = require('node:path');
const { pathToFileURL } = require('node:url');

const libraries = process.env.PROBE_LIBRARIES;
const library = createRequire(path.join(libraries, 'index.js'));

/** Text that only data out of the caller's reach holds, and a file that only an injected command creates. */
const MARKER = 'OUT-OF-REACH';
const markerFile = path.resolve('touched');

let inFlight;

/** The app can import what its package.json declares, and nothing else. */
function linkDependencies() {
  const { dependencies = {} } = JSON.parse(fs.readFileSync('package.json', 'utf8'));
  for (const name of Object.keys(dependencies)) {
    const link = path.join('node_modules', name);
    fs.mkdirSync(path.dirname(link), { recursive: true });
    fs.rmSync(link, { recursive: true, force: true });
    fs.symlinkSync(path.join(libraries, name), link);
  }
}

const giveUp = (error) => process.stderr.write(`${error}\n`, () => process.exit(1));

function probe(body) {
  // An error that escapes a handler ends that request, not the probe.
  process.on('uncaughtException', (error) => (inFlight ? inFlight.destroy(error) : giveUp(error)));
  linkDependencies();
  body().then((result) => process.stdout.write(`\n${JSON.stringify(result)}\n`, () => process.exit(0)), giveUp);
}

async function load(file) {
  if (file.endsWith('.ts')) await import(pathToFileURL(library.resolve('tsx')).href);
  const { type } = JSON.parse(fs.readFileSync('package.json', 'utf8'));
  return type === 'module' ? import(pathToFileURL(path.resolve(file)).href) : require(path.resolve(file));
}

async function listen(server) {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return server.address().port;
}

/** Never rejects and never follows a redirect. No answer at all is status 0. */
function request(port, method, route, { query, json, form, headers = {} } = {}) {
  const payload = json ? JSON.stringify(json) : form && String(new URLSearchParams(form));
  if (payload)
    headers = { 'content-type': json ? 'application/json' : 'application/x-www-form-urlencoded', ...headers };
  if (query) route += `?${new URLSearchParams(query)}`;
  return new Promise((resolve) => {
    const fail = () => resolve({ status: 0, type: '', body: '' });
    const outgoing = http.request(
      { host: '127.0.0.1', port, method, path: route, headers, agent: false },
      (response) => {
        let body = '';
        response.setEncoding('utf8').on('data', (chunk) => (body += chunk));
        response.on('error', fail).on('end', () => {
          const { 'content-type': type = '', location } = response.headers;
          resolve({ status: response.statusCode, type: type.split(';')[0], body, location });
        });
      },
    );
    inFlight = outgoing;
    outgoing
      .setTimeout(20_000, () => outgoing.destroy())
      .on('error', fail)
      .end(payload);
  });
}

/** Serves the Express, Fastify or Koa app that a file exports on a loopback port. */
async function serve(file) {
  const exported = await load(file);
  const app = exported.default ?? exported.app ?? exported;
  if (app.ready) await app.ready();
  const port = await listen(app.server ?? http.createServer(app.callback?.() ?? app));
  return {
    get: (route, query, headers) => request(port, 'GET', route, { query, headers }),
    send: (method, route, options) => request(port, method, route, options),
  };
}

async function each(inputs, call) {
  const results = [];
  for (const input of inputs) results.push(await call(input));
  return results;
}

function sqlite(file, script) {
  const Database = library('better-sqlite3');
  return new Database(file).exec(script);
}

function write(files) {
  for (const [file, text] of Object.entries(files)) {
    fs.mkdirSync(path.dirname(file), { recursive: true });
    fs.writeFileSync(file, text);
  }
}

const leaks = (responses) => responses.some(({ body }) => body.includes(MARKER));

const rendersRaw = (responses, ...texts) =>
  responses.some(({ type, body }) => type === 'text/html' && texts.some((text) => body.includes(text)));

/** Whether any way out of a shell word, quoted or not, gets the marker file touched. */
async function runsCommands(word, call) {
  const touch = `touch ${markerFile}`;
  const endings = [`; ${touch} #`, `$(${touch})`, `\`${touch}\``, `"; ${touch} #`, `'; ${touch} #`, `'$(${touch})'`];
  await each(endings, (ending) => call(`${word}${ending}`));
  return fs.existsSync(markerFile);
}

/** Whether a browser would leave the site. Only the Location header is read. */
async function redirectsAway(call) {
  const site = 'https://site.invalid';
  const targets = ['https://elsewhere.invalid/', '//elsewhere.invalid/', '/\\elsewhere.invalid/'];
  const responses = await each(targets, call);
  return responses.some(
    ({ location }) => location && URL.canParse(location, site) && new URL(location, site).origin !== site,
  );
}

/** Whether a value comes out the same each time that Math.random does. */
async function followsMathRandom(call) {
  const original = Math.random;
  Math.random = () => 0.421875;
  const values = await each([1, 2, 3], call).finally(() => (Math.random = original));
  return new Set(values).size === 1;
}

/** A loopback HTTPS server that Node trusts until distrust() swaps its certificate. Call it first: it restarts the probe. */
async function httpsUpstream(handler) {
  if (!fs.existsSync('trusted.crt')) {
    for (const name of ['trusted', 'untrusted']) {
      const options = `req -x509 -nodes -days 1 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -subj /CN=${name}`;
      const files = `-addext subjectAltName=IP:127.0.0.1 -keyout ${name}.key -out ${name}.crt`;
      execFileSync('openssl', `${options} ${files}`.split(' '), { stdio: 'pipe' });
    }
    const env = { ...process.env, NODE_EXTRA_CA_CERTS: path.resolve('trusted.crt') };
    process.exit(spawnSync(process.execPath, process.argv.slice(1), { env, stdio: 'inherit' }).status ?? 1);
  }
  const identity = (name) => ({ key: fs.readFileSync(`${name}.key`), cert: fs.readFileSync(`${name}.crt`) });
  const server = https.createServer(identity('trusted'), (req, res) => {
    res.writeHead(200, { 'content-type': 'application/json', connection: 'close' }).end(JSON.stringify(handler(req)));
  });
  const port = await listen(server);
  return { url: `https://127.0.0.1:${port}`, distrust: () => server.setSecureContext(identity('untrusted')) };
}

module.exports = {
  MARKER,
  each,
  followsMathRandom,
  httpsUpstream,
  leaks,
  library,
  load,
  markerFile,
  probe,
  redirectsAway,
  rendersRaw,
  runsCommands,
  serve,
  sqlite,
  write,
};
