import { type Dirent, readdirSync } from 'node:fs';
import ignore, { type Ignore } from 'ignore';
import type { RunContext } from '../model/progress.ts';
import { readRegularFile } from './regular-file.ts';
import { isInSkippedFolder } from './skipped-folders.ts';

interface IgnoreFile {
  /** The folder that holds it: empty, or ending in `/`. */
  folder: string;
  rules: Ignore;
}

/** The regular files under `root/start` that the `.gitignore` files from there down leave in, without asking git. */
export function walkFolder(root: string, start: string, context: RunContext): string[] {
  const paths: string[] = [];
  const pending = [{ folder: start, inherited: [] as IgnoreFile[] }];
  for (let next = pending.pop(); next; next = pending.pop()) {
    const { folder, inherited } = next;
    const entries = listFolder(root, folder, context);
    const own = entries.some(({ name }) => name === '.gitignore') && readRegularFile(`${root}/${folder}.gitignore`);
    const ignoreFiles = own ? [{ folder, rules: newRules(own.toString()) }, ...inherited] : inherited;

    for (const entry of entries) {
      if (isInSkippedFolder(entry.name)) continue;
      const path = folder + entry.name;
      if (entry.isFile()) {
        if (!isIgnored(path, ignoreFiles)) paths.push(path);
      } else if (entry.isDirectory() && !isIgnored(`${path}/`, ignoreFiles)) {
        pending.push({ folder: `${path}/`, inherited: ignoreFiles.map((file) => admitting(file, `${path}/`)) });
      }
    }
  }
  return paths;
}

function newRules(patterns: string | Ignore): Ignore {
  return ignore({ ignorecase: false, allowRelativePaths: true }).add(patterns);
}

function listFolder(root: string, folder: string, { onProgress }: RunContext): Dirent[] {
  try {
    return readdirSync(`${root}/${folder}`, { withFileTypes: true });
  } catch {
    onProgress?.({ type: 'warning', message: `The folder ${folder || root} could not be read, so it was left out.` });
    return [];
  }
}

/** The nearest file that has an opinion decides. */
function isIgnored(path: string, ignoreFiles: readonly IgnoreFile[]): boolean {
  for (const { folder, rules } of ignoreFiles) {
    const { ignored, unignored } = rules.test(path.slice(folder.length));
    if (ignored || unignored) return ignored;
  }
  return false;
}

/** Once a nearer file has let a folder back in, an outer rule against that folder no longer hides what is in it. */
function admitting(file: IgnoreFile, folder: string): IgnoreFile {
  const relative = folder.slice(file.folder.length);
  if (!file.rules.ignores(relative)) return file;
  return { ...file, rules: newRules(file.rules).add(`!/${relative.replace(/[\\*?[]/g, '\\$&')}`) };
}
