import { join } from 'node:path';
import { expect, test } from 'vitest';
import { PLANNERS } from '../src/fix/planners.ts';
import { LANGUAGES } from '../src/languages/registry.ts';
import { WEAKNESSES } from '../src/model/catalogue.ts';
import { WEAKNESS_IDS } from '../src/model/weakness-id.ts';
import { TEMPLATE_LANGUAGES } from '../src/scan/templates/registry.ts';

/** What a language's models and emitter say of each weakness. */
async function supportOf(language) {
  const { models, bindings = [] } = (await language.loadSemantics()).semantics;
  const rules = [...models.flatMap((table) => Object.values(table)), ...bindings];
  const found = new Set(
    rules.flatMap(({ sinks = [] }) => sinks.flatMap(({ weakness, safe }) => (safe === true ? [] : weakness))),
  );
  const { calls = {}, parseInstead } = (await language.loadEmitter?.())?.emitter ?? {};
  const sources = new Set(rules.flatMap(({ source, returnsSource }) => [source, returnsSource]));
  if (sources.has('archiveEntry')) found.add('zip-slip');
  const hasPlanner = (id) => 'loadEmitter' in language && id in PLANNERS && (id !== 'code-injection' || parseInstead);
  return (id) => (found.has(id) ? (id in calls || hasPlanner(id) ? 'fix' : 'find') : '');
}

const row = (cells) => `| ${cells.join(' | ')} |`;

test('docs/support.md is what the registries say', async () => {
  const supports = await Promise.all(LANGUAGES.map(supportOf));
  const weaknesses = WEAKNESS_IDS.filter((id) => id !== 'escaping-disabled').map((id) => {
    const { cwes, severity } = WEAKNESSES[id];
    return row([`\`${id}\``, cwes[0], severity, ...supports.map((support) => support(id))]);
  });
  const head = ['Rule', 'CWE', 'Severity', ...LANGUAGES.map(({ name }) => name)];
  const page = `# Support

This page is generated from the registries by \`npx vitest run support -u\`.

\`find\`: the weakness is reported. \`fix\`: some of its forms also have a codemod, safe or for review; the others are
declined with a reason. See [Fixes](fixes.md).

${[row(head), row(head.map(() => '---')), ...weaknesses].join('\n')}

\`escaping-disabled\` (CWE-${WEAKNESSES['escaping-disabled'].cwes[0]}) is found in these template languages, and its fix is for review:
${TEMPLATE_LANGUAGES.map(({ id }) => `\`${id}\``).join(', ')}.
`;
  await expect(page).toMatchFileSnapshot(join(import.meta.dirname, '../docs/support.md'));
});
