import { expect, test } from 'vitest';
import { makeRepository } from '../repository.ts';
import { caulk, flawedModule } from './caulk.ts';

function changed(files) {
  const repository = makeRepository({ 'app.py': flawedModule('users') });
  repository.git('switch', '--create', 'change');
  repository.commit(files);
  return repository.root;
}

test('a change that adds a flaw gets F and exit status 1', async () => {
  const { status, stdout } = await caulk(changed({ 'app.py': flawedModule('users', 'teams') }), [
    'gate',
    '--base',
    'main',
  ]);
  expect(status).toBe(1);
  expect(stdout).toMatch(/Added.*DELETE FROM teams.*Grade F/s);
  expect(stdout).not.toContain('FROM users');
});

test('a finding in doubt is shown with its place', async () => {
  const hidden = flawedModule('users').replace('+ name +', '+ shop.name() +');
  const { stdout } = await caulk(changed({ 'app.py': hidden }), ['gate', '--base', 'main']);
  expect(stdout).toMatch(/In doubt.*SQL injection {2}app\.py:11.*shop\.name\(\).*Grade D/s);
});

test('a harmless change passes, unless a check that did not run is required', async () => {
  const root = changed({ 'notes.txt': 'Hello' });
  expect(await caulk(root, ['gate', '--base', 'main'])).toMatchObject({
    status: 0,
    stdout: expect.stringContaining('tests (not run)'),
  });
  expect((await caulk(root, ['gate', '--base', 'main', '--require', 'tests'])).status).toBe(1);
});
