import Papa from 'papaparse';
import { describe, expect, test } from 'vitest';
import { makeFinding } from '../../../test/finding.ts';
import { rankFindings } from '../../triage/rank.ts';
import { SCAN_FORMATS } from './registry.ts';

function runWith(...changes) {
  return {
    scan: {
      findings: rankFindings(changes.map((change, index) => makeFinding({ id: `id${index}`, ...change }))),
      notRun: [{ what: 'big.js', reason: 'It is too large.', path: 'big.js' }],
      coverage: { files: 1, lines: 9, leftOut: [] },
    },
    prefix: 'api/',
    fixes: new Map(),
    startedAt: new Date(1500),
    endedAt: new Date(2500),
  };
}
const parsed = async (format, run) => JSON.parse(await SCAN_FORMATS[format](run));

describe.each(Object.entries(SCAN_FORMATS))('%s', (_name, render) => {
  test('holds each finding, and nothing that a terminal acts on', async () => {
    const text = await render(runWith({}, { path: 'a\u001b[2J.py', message: 'b\u202e\u009b' }));
    expect(text).toMatch(/id0.*id1|id1.*id0/s);
    expect(text.replace(/\r?\n/g, '')).not.toMatch(/[\p{Cc}\p{Cf}]/u);
  });

  test('is a document even with no finding', async () => {
    expect(await render(runWith())).toMatch(/\S\r?\n$/);
  });
});

test('SARIF gives paths from the top of the repository, the flow, the fix and what was not run', async () => {
  const run = runWith({ path: 'my app#1.py', message: 'See [a](b) and {0}' }, { suppressed: true });
  const place = { line: 9, column: 16, endLine: 9, endColumn: 19 };
  run.fixes.set('id0', { summary: 'Bind it', replacements: [{ path: 'app.py', ...place, text: 'sql, (city,)' }] });
  const [{ tool, results, invocations }] = (await parsed('sarif', run)).runs;
  const [open, suppressed] = results;

  expect(tool.driver.rules).toMatchObject([
    { id: 'sql-injection', properties: { tags: ['security', 'external/cwe/cwe-089'] } },
  ]);
  expect(open.locations[0].physicalLocation.artifactLocation.uri).toBe('api/my%20app%231.py');
  expect(open.message.text).toBe(String.raw`See \[a\](b) and {{0}}`);
  expect(Object.values(open.partialFingerprints)).toEqual(['id0']);
  const steps = open.codeFlows[0].threadFlows[0].locations;
  expect(steps.map(({ location }) => location.physicalLocation.region.startLine)).toEqual([7, 9]);
  expect(open.fixes[0].artifactChanges[0].replacements).toEqual([
    {
      deletedRegion: { startLine: 9, startColumn: 16, endLine: 9, endColumn: 19 },
      insertedContent: { text: 'sql, (city,)' },
    },
  ]);
  expect([open.suppressions, suppressed.suppressions]).toEqual([[], [{ kind: 'inSource' }]]);
  expect(invocations[0].toolExecutionNotifications[0].message.text).toBe('big.js: It is too large.');
});

test('GitLab gets open findings, with text from the repository in a code block', async () => {
  const report = await parsed('gitlab', runWith({ message: '@all\n/close' }, { suppressed: true }));
  expect(report.scan).toMatchObject({ start_time: '1970-01-01T00:00:01', messages: [{ level: 'warn' }] });
  expect(report.vulnerabilities).toMatchObject([
    { id: 'id0', severity: 'Critical', location: { file: 'api/app.py', start_line: 9 } },
  ]);
  expect(report.vulnerabilities[0].description).toContain('\n\n    @all\\u000a/close\n    api/app.py:7');
});

test('CSV keeps a file name that looks like a formula as text', async () => {
  const { data } = Papa.parse(await SCAN_FORMATS.csv({ ...runWith({ path: '=cmd|x.py' }), prefix: '' }), {
    header: true,
    skipEmptyLines: true,
  });
  expect(data).toMatchObject([{ id: 'id0', path: "'=cmd|x.py", line: '9', cwes: 'CWE-89' }]);
});
