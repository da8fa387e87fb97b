import { realpathSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import { openRepository, type Repository } from '../git/repository.ts';
import type { Project } from '../model/triage-plan.ts';
import { sha256 } from '../text/hash.ts';

/**
 * Clones share a remote and worktrees a git directory, so each set is one project. A sub-folder is a project of its
 * own: a run there sees only a part of the repository, and must not report the rest as gone.
 */
export function identifyProject(dir: string, repository: Repository | undefined): Project {
  const whole = repository ? (repository.remote ?? mainCheckout(repository)) : realpathSync(dir);
  const name = repository?.prefix ? `${whole}//${repository.prefix.slice(0, -1)}` : whole;
  return { id: sha256(name).slice(0, 16), name };
}

function mainCheckout({ commonDir }: Repository): string {
  const gitDir = realpathSync(commonDir);
  return basename(gitDir) === '.git' ? dirname(gitDir) : gitDir;
}

/** Whether a fix run in `dir` has a commit to start a branch from. */
export async function canBranch(dir: string): Promise<boolean> {
  return (await openRepository(dir))?.head !== undefined;
}

/** The way from the top of its repository to `dir`, ending in `/`. Empty at the top and outside git. */
export async function prefixOf(dir: string): Promise<string> {
  return (await openRepository(dir))?.prefix ?? '';
}
