import { spawnSync } from 'node:child_process';
import { beforeEach } from 'vitest';

export interface Need {
  name: string;
  /** A program and its arguments, which succeed when the need is met. */
  probe: [string, ...string[]];
  howToGet: string;
}

/** Skips the tests of the enclosing `describe` or file when something is missing. With `CI=true` they fail instead. */
export function needs({ name, probe: [program, ...args], howToGet }: Need): void {
  let isMet: boolean | undefined;
  beforeEach(({ skip }) => {
    isMet ??= spawnSync(program, args, { stdio: 'ignore' }).status === 0;
    if (isMet) return;
    const note = `needs ${name}: ${howToGet}`;
    if (process.env.CI === 'true') throw new Error(`This test ${note}`);
    skip(note);
  });
}
