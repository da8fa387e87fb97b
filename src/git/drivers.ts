import { UserError } from '../model/user-error.ts';
import { complaint, records, tryGit } from './run-git.ts';

const DRIVER_KEYS = String.raw`^(filter\..*\.(clean|smudge|process|required)|merge\..*\.driver)$`;

/**
 * Settings that switch off every content filter and merge driver, for the commands that would start them.
 * Git has no single switch for that, so each configured one is overridden by name.
 */
export async function withoutDrivers(folder: string): Promise<string[]> {
  const exit = await tryGit(folder, ['config', '-z', '--name-only', '--get-regexp', DRIVER_KEYS]);
  // 1 means that there are none. After any other failure they are unknown, so nothing may go ahead.
  if (exit.status !== 0 && exit.status !== 1) throw new Error(`git config failed: ${complaint(exit)}`);
  return records(exit.stdout).map((key) => {
    if (/[=\uFFFD]/.test(key)) {
      throw new UserError(
        `The git setting ${JSON.stringify(key)} names a program that cannot be switched off. Rename it.`,
      );
    }
    return key.startsWith('merge.') ? `${key}=git merge-file --quiet %A %O %B` : `${key}=`;
  });
}
