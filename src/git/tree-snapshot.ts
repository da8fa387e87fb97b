import type { Snapshot } from '../model/snapshot.ts';
import type { Repository } from './repository.ts';
import { git, records } from './run-git.ts';
import { isInSkippedFolder } from './skipped-folders.ts';

export interface TreeEntry {
  mode: string;
  id: string;
}

/** The regular files that a commit has under the repository's `folder`, by their path from there. */
export async function treeEntries({ folder }: Repository, commit: string): Promise<Map<string, TreeEntry>> {
  const entries = new Map<string, TreeEntry>();
  for (const record of records(await git(folder, ['ls-tree', '-r', '-z', commit]))) {
    const tab = record.indexOf('\t');
    const [mode = '', , id = ''] = record.slice(0, tab).split(' ');
    const path = record.slice(tab + 1);
    if (mode.startsWith('100') && !isInSkippedFolder(path)) entries.set(path, { mode, id });
  }
  return entries;
}

/** A commit's files exactly as stored. One that a partial clone has not fetched is listed, but cannot be read. */
export async function treeSnapshot(repository: Repository, commit: string): Promise<Snapshot> {
  const { folder } = repository;
  const [entries, missing] = await Promise.all([treeEntries(repository, commit), missingObjects(folder, commit)]);
  const stored = new Map([...entries].filter(([, { id }]) => !missing.has(id)));
  const request = (paths: readonly string[]) => paths.map((path) => `${stored.get(path)?.id}\n`).join('');

  const storedPaths = [...stored.keys()];
  const answer = await git(folder, ['cat-file', '--buffer', '--batch-check=%(objectsize)'], {
    input: request(storedPaths),
  });
  const lines = answer.toString().split('\n');
  const sizes = new Map(storedPaths.map((path, index) => [path, Number(lines[index])]));

  return {
    files: [...entries.keys()].sort().map((path) => ({ path, size: sizes.get(path) ?? 0 })),
    async read(paths) {
      const wanted = paths.filter((path) => stored.has(path));
      if (wanted.length === 0) return new Map();
      const output = await git(folder, ['cat-file', '--buffer', '--batch=%(objectsize)'], { input: request(wanted) });
      return splitBatch(output, wanted);
    },
  };
}

/** Asked first, because `cat-file` dies on an object that was promised but never fetched. */
async function missingObjects(folder: string, commit: string): Promise<Set<string>> {
  const listing = await git(folder, ['rev-list', '--objects', '--quiet', '--missing=print', `${commit}^{tree}`]);
  return new Set(listing.toString().match(/(?<=^\?)\w+/gm));
}

function splitBatch(output: Buffer, paths: readonly string[]): Map<string, Buffer> {
  const contents = new Map<string, Buffer>();
  let at = 0;
  for (const path of paths) {
    const start = output.indexOf('\n', at) + 1;
    const size = Number(output.toString('latin1', at, start));
    // In place of a size, git says "missing" of an object that has gone.
    if (Number.isNaN(size)) {
      at = start;
      continue;
    }
    contents.set(path, output.subarray(start, start + size));
    at = start + size + 1;
  }
  return contents;
}
