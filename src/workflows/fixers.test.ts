import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { createTwoFilesPatch, FILE_HEADERS_ONLY } from 'diff';
import { describe, expect, onTestFinished, test } from 'vitest';
import { filesOf } from '../../test/sources.ts';
import { LANGUAGES } from '../languages/registry.ts';
import { runFix } from './fix-run.ts';

/**
 * Each file or folder in a language's `fixtures/fixes` is one small project, and `NAME.diff` beside it is what
 * `caulk fix --write --all --include-review` makes of it. Every finding must get a fix that the gate confirms, unless a
 * comment on its line says `refuses: CODE`. A fix that is only offered for review must be marked `for review`, and a
 * finding that goes with its neighbour `fixed with another`. The word `plain`, in a comment or a string, marks where
 * the harness also tries non-ASCII text.
 */

/** The same project as people also save it, each with the way back. */
const VARIANTS = {
  'with a BOM and CRLF': [
    (text) => `\uFEFF${text.replaceAll('\n', '\r\n')}`,
    (text) => text.replace(/^\uFEFF/, '').replace(/\r\n|\n/g, (end) => (end === '\n' ? '<bare LF>' : '\n')),
  ],
  'after non-ASCII text and with no last line end': [
    (text) => text.replace(/\bplain\b/g, 'plain é 寿司 🍰').replace(/\n$/, ''),
    (text) => `${text.replaceAll(' é 寿司 🍰', '')}\n`,
  ],
};

function mapValues(files, change) {
  return Object.fromEntries(
    Object.entries(files).map(([path, text]) => [path, text === '' || path.endsWith('.json') ? text : change(text)]),
  );
}

async function fix(files) {
  const dir = mkdtempSync(join(tmpdir(), 'caulk-fixers-'));
  onTestFinished(() => rmSync(dir, { recursive: true }));
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(dir, path)), { recursive: true });
    writeFileSync(join(dir, path), text);
  }
  const result = await runFix({ dir, mode: 'write', all: true, includeReview: true, cache: false });
  return {
    result,
    after: Object.fromEntries(Object.keys(files).map((path) => [path, readFileSync(join(dir, path), 'utf8')])),
  };
}

describe.each(LANGUAGES.filter((language) => 'loadEmitter' in language))('$name', ({ id }) => {
  const fixtures = join(import.meta.dirname, '../languages', id, 'fixtures/fixes');

  test.each(readdirSync(fixtures).filter((name) => !name.endsWith('.diff')))('%s', async (name) => {
    const files = filesOf(join(fixtures, name));
    const { result, after } = await fix(files);
    expect(result.findings.length).toBeGreaterThan(0);
    const outcomes = result.findings.map(({ id, path, line, decision }) => {
      const { outcome, code: refusal, reason } = result.results.find(({ findingId }) => findingId === id);
      const code = files[path].split('\n')[line - 1];
      const seen =
        outcome === 'fixed'
          ? decision === 'AUTO_FIX'
            ? 'fixed'
            : 'for review'
          : `refuses: ${refusal ?? `${outcome} ${reason}`}`;
      const wanted = /refuses: [\w-]+|for review|fixed with another/.exec(code)?.[0] ?? 'fixed';
      return [
        `${path}:${line} ${wanted === 'fixed with another' && outcome === 'fixed' ? wanted : seen}`,
        `${path}:${line} ${wanted}`,
      ];
    });
    expect(outcomes.map(([seen]) => seen)).toEqual(outcomes.map(([, wanted]) => wanted));

    const changed = Object.keys(files)
      .filter((path) => after[path] !== files[path])
      .sort();
    const options = { context: 1, headerOptions: FILE_HEADERS_ONLY };
    const diff = changed.map((path) =>
      createTwoFilesPatch(path, path, files[path], after[path], undefined, undefined, options),
    );
    await expect(diff.join('')).toMatchFileSnapshot(join(fixtures, `${name.replace(/\.\w+$/, '')}.diff`));

    expect((await fix(after)).after, 'a second pass').toEqual(after);
    for (const [variant, [there, back]] of Object.entries(VARIANTS)) {
      expect(mapValues((await fix(mapValues(files, there))).after, back), variant).toEqual(after);
    }
  });
});
