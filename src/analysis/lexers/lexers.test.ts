import { execFileSync } from 'node:child_process';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { HOLE } from './flat.ts';
import { braceSyntax, printfSyntax } from './format.ts';
import { holeHazards } from './hole-hazards.ts';
import { lexHtml } from './html.ts';
import { lexShell } from './shell.ts';
import { lexSql, looksLikeSql } from './sql.ts';

const RUNS = { seed: 1, numRuns: 300 };
const FRAGMENTS = [
  ...`' " \` \\ < > / = ; | & $ ( ) { } % - * ? : , . # a 0 é 😀 <!-- --> /* */ -- <a <script> </script> href= %s {}`.split(
    ' ',
  ),
  ' ',
  '\n',
  '\r',
  HOLE,
];
const text = fc.array(fc.constantFrom(...FRAGMENTS), { maxLength: 30 }).map((parts) => parts.join(''));

function flatOf(source) {
  return {
    text: source,
    holes: Array.from(source.matchAll(new RegExp(HOLE, 'g')), ({ index }) => ({ offset: index })),
  };
}

/** The text that no span covers. The spans must be in order, apart and not empty. */
function leftOver(source, spans) {
  let rest = '';
  let offset = 0;
  for (const { start, end } of spans) {
    expect(offset <= start && start < end && end <= source.length).toBe(true);
    rest += source.slice(offset, start);
    offset = end;
  }
  return rest + source.slice(offset);
}

test('SQL tokens cover all but the spaces', () => {
  const property = fc.property(text, fc.constantFrom(undefined, 'mysql'), (source, dialect) => {
    expect(leftOver(source, lexSql(source, dialect)).trim()).toBe('');
  });
  fc.assert(property, RUNS);
});

test('any text, once quoted, is one SQL string', () => {
  const property = fc.property(text, (source) => {
    expect(lexSql(`'${source.replaceAll("'", "''")}'`)).toMatchObject([{ kind: 'string', closed: true }]);
  });
  fc.assert(property, RUNS);
});

test('shell tokens cover all but the blanks', () => {
  const property = fc.property(text, (source) => {
    expect(leftOver(source, lexShell(source).tokens).replaceAll('\\\n', '').trim()).toBe('');
  });
  fc.assert(property, RUNS);
});

test('plain shell words are the ones that a real shell sees', () => {
  const fragment = fc.constantFrom(
    'a',
    'é',
    ' ',
    '\t',
    '\r',
    '\u00A0',
    "'b c'",
    '"d e"',
    "''",
    '\\ ',
    '\\"',
    '"\\\\"',
    '"\\n"',
    '\\\n',
    '"\\\n"',
  );
  const lines = fc.sample(fc.array(fragment, { maxLength: 8 }), RUNS).map((parts) => `x ${parts.join('')} z`);
  const script = lines.map((line) => `printf '[%s]' ${line}; echo`).join('\n');
  const lexed = lines.map((line) =>
    lexShell(line)
      .tokens.map((word) => `[${word.segments.map((segment) => segment.text).join('')}]`)
      .join(''),
  );
  expect(lexed).toEqual(execFileSync('sh', { input: script, encoding: 'utf8' }).split('\n').slice(0, -1));
});

test('each hole of a page has a context, and each hole of any string its hazards', () => {
  const weakness = fc.constantFrom('sql-injection', 'command-injection', 'xss', 'ssrf', 'open-redirect');
  const property = fc.property(text, weakness, (source, id) => {
    const flat = flatOf(source);
    expect(lexHtml(source)).toHaveLength(flat.holes.length);
    const hazards = holeHazards(id, flat);
    expect(hazards).toHaveLength(flat.holes.length);
    const canBeHarmless = id === 'ssrf' || id === 'open-redirect';
    expect(canBeHarmless || !hazards.includes(0)).toBe(true);
  });
  fc.assert(property, RUNS);
});

test('format directives are in order and apart', () => {
  const property = fc.property(text, fc.constantFrom(printfSyntax, braceSyntax), (source, syntax) => {
    expect(leftOver(source, syntax(source)).length).toBeLessThanOrEqual(source.length);
  });
  fc.assert(property, RUNS);
});

// A lexer that is worse than linear would not get through these within the time that any test has.
test.each([
  ['', 'a'],
  ['', '0'],
  ['', ' '],
  ['', '{,'],
  ['', '/* '],
  ['', 'select '],
  ['', 'where '],
  ['', `'${HOLE}' `],
  ['', `"\\\\`],
  ['%', '0'],
  ['{', 'a'],
  ['//', `a${HOLE}`],
  ['<a ', ' '],
  ['<a b', ' '],
  ['<a href="', ` ${HOLE}`],
  ['<script>', '/* '],
  ['<script>"', 'a'],
  ['<script>', `"${HOLE}";`],
  ['', '<script></script>'],
])('gets through %j and then %j many times', (start, unit) => {
  const flat = flatOf(`${start}${unit.repeat(300_000 / unit.length)}${HOLE}`);
  for (const id of ['sql-injection', 'command-injection', 'xss', 'ssrf']) {
    expect(holeHazards(id, flat)).toHaveLength(flat.holes.length);
  }
  expect([printfSyntax(flat.text), braceSyntax(flat.text), looksLikeSql(flat.text)]).toEqual([[], [], false]);
});
