// Builds dist/, after installing what that needs if this is a fresh clone.
import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';

if (!existsSync('node_modules/tsdown')) {
  // During a global install from git, npm would pass its `--global` on to this one.
  const install = ['ci', '--include=dev', '--ignore-scripts', '--global=false', '--no-audit', '--no-fund'];
  const { status } = spawnSync(process.execPath, [process.env.npm_execpath, ...install], { stdio: 'inherit' });
  if (status !== 0) process.exit(status ?? 1);
}

const { build } = await import('tsdown');
await build({ logLevel: 'warn' });
