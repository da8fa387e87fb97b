// Makes a fresh clone runnable, and keeps the build of a used one up to date.
import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';

// Installing builds too.
const args = existsSync('node_modules/tsdown')
  ? ['run', '--silent', 'build']
  : ['ci', '--include=dev', '--no-audit', '--no-fund'];
const { status } = spawnSync(process.execPath, [process.env.npm_execpath, ...args], { stdio: 'inherit' });
process.exitCode = status ?? 1;
