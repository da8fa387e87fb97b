import { cacheFolder } from '../config/home.ts';
import { readRepositoryConfig } from '../config/repository-config.ts';
import { LANGUAGES } from '../languages/registry.ts';
import type { RunContext } from '../model/progress.ts';
import type { ScanOptions } from '../model/scan-options.ts';
import type { Snapshot } from '../model/snapshot.ts';

/** What the user chooses about any scan. */
export interface ScanChoices extends RunContext {
  lowConfidence?: boolean;
  /** On unless false. */
  cache?: boolean;
}

/** The user's choices together with the `.caulk.yml` of `snapshot`. A gate passes its base. */
export async function scanOptionsFor(snapshot: Snapshot, choices: ScanChoices): Promise<ScanOptions> {
  const { signal, onProgress, lowConfidence, cache = true } = choices;
  const languages = LANGUAGES.map(({ id }) => id);
  const { exclude, models } = await readRepositoryConfig(snapshot, languages);
  return { signal, onProgress, lowConfidence, exclude, models, cacheFolder: cache ? cacheFolder() : undefined };
}
