import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { readRegularFile } from './regular-file.ts';
import type { Repository } from './repository.ts';
import { complaint, gitLine, tryGit } from './run-git.ts';

export interface Branch {
  commit: string;
  /** It only points at another branch. */
  symbolic: boolean;
}

export async function listBranches({ folder }: Repository): Promise<Map<string, Branch>> {
  const format = '--format=%(refname:lstrip=2) %(objectname) %(symref)';
  const lines = (await gitLine(folder, ['for-each-ref', format, 'refs/heads/'])).split('\n').filter(Boolean);
  return new Map(
    lines.map((line) => {
      const [name = '', commit = '', target] = line.split(' ');
      return [name, { commit, symbolic: Boolean(target) }];
    }),
  );
}

/** During a rebase or a bisection HEAD is detached, and these files name the branch to which it will return. */
const RETURN_POINTS = ['rebase-merge/head-name', 'rebase-apply/head-name', 'BISECT_START'];

/** The branches on which any worktree is at work. */
export async function branchesInUse({ folder, commonDir }: Repository): Promise<Set<string>> {
  const checkedOut = (await gitLine(folder, ['worktree', 'list', '--porcelain'])).match(/(?<=^branch ).*/gm) ?? [];
  const linked = join(commonDir, 'worktrees');
  const gitDirs = [commonDir, ...(existsSync(linked) ? readdirSync(linked).map((name) => join(linked, name)) : [])];
  const suspended = gitDirs.flatMap((gitDir) =>
    RETURN_POINTS.flatMap((file) => readRegularFile(join(gitDir, file))?.toString().trim() ?? []),
  );
  return new Set([...checkedOut, ...suspended].map((ref) => ref.replace(/^refs\/heads\//, '')));
}

/**
 * Points a branch at a commit, provided that it is still at `expected`, or still does not exist.
 * Gives git's reason when it is not.
 */
export async function moveBranch(
  { folder }: Repository,
  name: string,
  commit: string,
  expected = '',
): Promise<string | undefined> {
  const update = ['update-ref', '--no-deref', '-m', 'caulk fix', `refs/heads/${name}`, commit, expected];
  const exit = await tryGit(folder, update, { settings: ['core.filesRefLockTimeout=1000'] });
  return exit.status === 0 ? undefined : complaint(exit);
}
