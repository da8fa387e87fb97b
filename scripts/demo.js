// Runs `caulk fix` on a copy of the example, so that this checkout and the user's own store stay as they are.
import { execFileSync, spawnSync } from 'node:child_process';
import { cpSync, mkdtempSync } from 'node:fs';
import { devNull, tmpdir } from 'node:os';
import { join } from 'node:path';

const scratch = mkdtempSync(join(tmpdir(), 'caulk-demo-'));
const copy = join(scratch, 'bookshop');
cpSync('examples/bookshop', copy, { recursive: true });

const env = { ...process.env, GIT_CONFIG_GLOBAL: devNull, GIT_CONFIG_NOSYSTEM: '1' };
const git = (...args) => execFileSync('git', ['-C', copy, ...args], { env });
git('init', '--quiet', '--initial-branch=main');
git('add', '--all');
git('-c', 'user.name=Example', '-c', 'user.email=example@example.invalid', 'commit', '--quiet', '--message=Start');

console.log(`Running caulk fix on a copy of examples/bookshop in ${copy}\n`);
const { status } = spawnSync(process.execPath, ['bin/caulk.js', 'fix', copy, ...process.argv.slice(2)], {
  stdio: 'inherit',
  env: { ...process.env, CAULK_HOME: join(scratch, 'home') },
});
process.exitCode = status ?? 1;
