import { readdirSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';

function folders(dir) {
  const entries = readdirSync(dir, { withFileTypes: true });
  return entries.filter((entry) => entry.isDirectory()).map((entry) => entry.name);
}

/** The cases whose id, `language/name`, starts with one of the prefixes; all of them when there is no prefix. */
export function listCases(prefixes = [], root = join(import.meta.dirname, 'cases')) {
  const all = folders(root).flatMap((language) =>
    folders(join(root, language)).map((name) => ({ language, id: `${language}/${name}` })),
  );
  const unmatched = prefixes.find((prefix) => !all.some(({ id }) => id.startsWith(prefix)));
  if (unmatched) throw new Error(`No case starts with ${unmatched}`);

  return all
    .filter(({ id }) => prefixes.length === 0 || prefixes.some((prefix) => id.startsWith(prefix)))
    .map(({ language, id }) => {
      const dir = resolve(root, id);
      const { cwe, expect, note } = JSON.parse(readFileSync(join(dir, 'case.json'), 'utf8'));
      return { language, id, dir, cwe, expect, note };
    });
}
