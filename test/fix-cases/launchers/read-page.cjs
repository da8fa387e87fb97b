// Reads HTML roughly as a browser would, so that a probe accepts every correct way to quote and escape a value.
const { readFileSync } = require('node:fs');
const vm = require('node:vm');

const ATTRIBUTE = /([^\s/>][^\s/>=]*)(?:\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s>]*)))?/g;
const TAG = /<(\/?[a-z][^\s/>]*)((?:=\s*"[^"]*"|=\s*'[^']*'|[^>])*)>/gi;
const NAMED = { amp: '&', apos: "'", gt: '>', lt: '<', quot: '"' };
const LINKS = ['action', 'href', 'src'];

function decode(text) {
  return text.replace(/&(?:#x([\da-f]+)|#(\d+)|(\w+));/gi, (entity, hex, decimal, name) => {
    if (name) return NAMED[name] ?? entity;
    return String.fromCodePoint(hex ? parseInt(hex, 16) : Number(decimal));
  });
}

function readAttributes(text) {
  return [...text.matchAll(ATTRIBUTE)].map(([, name, double, single, bare]) => [
    name.toLowerCase(),
    decode(double ?? single ?? bare ?? ''),
  ]);
}

function parse(html) {
  const content = [];
  const scripts = [];
  const tags = new RegExp(TAG);
  let position = 0;
  for (let match = tags.exec(html); match; match = tags.exec(html)) {
    const tag = match[1].toLowerCase();
    content.push(decode(html.slice(position, match.index)), { tag, attributes: readAttributes(match[2]) });
    if (tag === 'script') {
      const [source] = html.slice(tags.lastIndex).split(/<\/script/i);
      scripts.push(source);
      tags.lastIndex += source.length;
    }
    position = tags.lastIndex;
  }
  return { content: [...content, decode(html.slice(position))], scripts };
}

function runScripts(scripts) {
  let probeCalled = false;
  const window = {};
  Object.defineProperties(window, { window: { value: window }, probe: { value: () => (probeCalled = true) } });
  vm.createContext(window);
  const errors = [];
  for (const script of scripts) {
    try {
      vm.runInContext(script, window, { timeout: 5000 });
    } catch (error) {
      errors.push(error.name);
    }
  }
  return { globals: JSON.stringify(window), errors, probeCalled };
}

function runsScript([name, value]) {
  return LINKS.includes(name) && URL.canParse(value) && new URL(value).protocol === 'javascript:';
}

const isHandler = ([name]) => name.startsWith('on');

/**
 * `seen` is the elements, the text and the globals that scripts and event handlers set. `hijacked` means an element
 * or attribute named `probe`, a call of `probe()` or a `javascript:` link.
 */
function readPage({ status, type, body }) {
  if (type !== 'text/html') return { seen: { status, type, body }, hijacked: false };

  const { content, scripts } = parse(body);
  const attributes = content.flatMap((part) => part.attributes ?? []);
  const handlers = attributes.filter(isHandler).map(([, source]) => source);
  const { globals, errors, probeCalled } = runScripts([...scripts, ...handlers]);
  const names = [...content.map((part) => part.tag), ...attributes.map(([name]) => name)];
  const visible = content.map((part) => (part.tag ? [part.tag, part.attributes.filter((it) => !isHandler(it))] : part));
  return {
    seen: { status, type, content: visible, globals, errors },
    hijacked: probeCalled || names.includes('probe') || attributes.some(runsScript),
  };
}

/** A way out of each place in a page where a value can stand. */
const BREAKOUTS = [
  '<probe>',
  'x" probe="',
  "x' probe='",
  'x probe=1',
  '</script><probe>',
  'x"+probe()+"',
  "x'+probe()+'",
  'probe()',
  'javascript:probe()',
  ' JaVa\tScRiPt:probe()',
];

module.exports = {
  BREAKOUTS,
  hijacked: (replies) => replies.some((reply) => readPage(reply).hijacked),
  seen: (replies) => replies.map((reply) => readPage(reply).seen),
};

// Probes in other languages name an export, and send its replies as JSON on standard input.
if (require.main === module) {
  const member = module.exports[process.argv[2]];
  console.log(JSON.stringify(typeof member === 'function' ? member(JSON.parse(readFileSync(0, 'utf8'))) : member));
}
