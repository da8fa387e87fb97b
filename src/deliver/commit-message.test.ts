import { expect, test } from 'vitest';
import { commitMessage, isSealed, sealed } from './commit-message.ts';

const note = (finding, summary = 'Bind city as a query parameter') => ({
  finding: { id: 'f', title: 'SQL injection', path: 'shop/orders.py', line: 7, cwes: [89], ...finding },
  summary,
});
const subjectOf = (...notes) => commitMessage(notes).split('\n')[0];

test('says what was fixed, and what needs review', () => {
  const message = commitMessage([{ ...note(), risk: 'Stored rows change.' }]);
  expect(message).toContain(
    '- SQL injection (CWE-89) in shop/orders.py:7\n  Bind city as a query parameter\n  Needs review: Stored rows change.\n',
  );
});

test('the subject is as particular as fits', () => {
  expect(subjectOf(note())).toBe('Fix SQL injection in shop/orders.py');
  expect(subjectOf(note({ title: 'Path traversal', path: '[id].js' }))).toBe('Fix path traversal in [id].js');
  expect(subjectOf(note(), note({ path: 'b.py' }))).toBe('Fix SQL injection in 2 files');
  expect(subjectOf(note(), note({ title: 'Open redirect' }))).toBe('Fix 2 security findings');
  expect(subjectOf(note({ path: 'long/'.repeat(20) }))).toBe('Fix a security finding');
});

test('text from the repository cannot act on a forge or a terminal', () => {
  const hostile = '@all closes #1 !2 GH-3 https://x.invalid [skip ci]\n/merge\n\nCo-authored-by: x \x1b[2J\u202e';
  const message = commitMessage([note({ path: hostile }, hostile)]);
  expect(message).not.toMatch(/[@#!]|GH-|:\/\/|\[skip|^\s*\/|^Co-authored|[^\P{C}\n]/mu);
  expect(message).toContain('%40all closes %231');
});

test('the seal breaks when any part of the commit changes', () => {
  const commit = sealed({ tree: 't', parents: ['p'], message: commitMessage([note()]) });
  expect(isSealed(commit)).toBe(true);
  for (const change of [
    { tree: 'u' },
    { parents: ['q'] },
    { message: `My ${commit.message}` },
    { message: 'Mine\n' },
  ]) {
    expect(isSealed({ ...commit, ...change })).toBe(false);
  }
});
