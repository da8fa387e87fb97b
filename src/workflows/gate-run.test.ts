import { expect, test } from 'vitest';
import { flaskApp, flawedQuery, safeQuery } from '../../test/flask-app.ts';
import { makeFolder, makeRepository, plantPrograms } from '../../test/repository.ts';
import { runGate } from './gate-run.ts';

const app = (body) => ({ 'app.py': flaskApp({ search: body }) });

/** A repository that is on the branch `change`, with `onMain` committed to main in the meantime. */
function branchOff(start, change, onMain) {
  const made = makeRepository(start);
  made.git('branch', 'change');
  if (onMain) made.commit(onMain);
  made.git('switch', 'change');
  made.commit(change);
  return made;
}

test('grades the commits since the merge base, and starts no planted program', async () => {
  const made = branchOff(app(flawedQuery()), app(safeQuery()), { 'other.py': flaskApp({ other: flawedQuery() }) });
  made.write(app('os.system(name)'));
  const ran = plantPrograms(made);
  const gate = await runGate({ dir: made.root, base: 'main' });
  expect(gate).toMatchObject({ grade: 'B', resolved: [{ path: 'app.py' }], commit: made.git('rev-parse', 'HEAD') });
  expect(gate.checks.filter(({ status }) => status !== 'passed')).toMatchObject([{ name: 'tests', status: 'not-run' }]);
  expect(ran()).toEqual([]);
  expect((await runGate({ dir: made.root, base: 'main', require: ['tests'] })).grade).toBe('F');
});

test('a conflict fails the change', async () => {
  const made = branchOff(app(flawedQuery()), app(safeQuery()), app(flawedQuery('people')));
  expect(await runGate({ dir: made.root, base: 'main', head: 'change' })).toMatchObject({
    grade: 'F',
    bottomLine: 'It conflicts with its base in 1 file.',
  });
});

test('a change cannot exclude its own flaw, nor start from laxer settings', async () => {
  const exclusion = { '.caulk.yml': 'exclude: [app.py]\n' };
  for (const made of [
    branchOff(app(safeQuery()), { ...exclusion, ...app(flawedQuery()) }),
    branchOff({ ...exclusion, ...app(safeQuery()) }, app(flawedQuery()), { '.caulk.yml': '' }),
  ]) {
    expect(await runGate({ dir: made.root, base: 'main' })).toMatchObject({
      grade: 'F',
      regressions: [{ path: 'app.py' }],
    });
  }
});

test('names what is wrong with its input', async () => {
  const made = makeRepository(app(safeQuery()));
  made.write({ 'new/a.py': '' });
  await expect(runGate({ dir: made.root, base: 'mian' })).rejects.toThrow('mian is not a commit');
  await expect(runGate({ dir: made.path('new'), base: 'main' })).rejects.toThrow('Neither commit has a file');
  await expect(runGate({ dir: makeFolder().root, base: 'main' })).rejects.toThrow('not in a git repository');
});
