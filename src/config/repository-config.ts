import { isUtf8 } from 'node:buffer';
import type { CustomModel } from '../model/scan-options.ts';
import type { Snapshot } from '../model/snapshot.ts';
import { UserError } from '../model/user-error.ts';

export interface RepositoryConfig {
  exclude: string[];
  models: CustomModel[];
}

const FILE = '.caulk.yml';
const MISSPELT = '.caulk.yaml';
const MAX_KIB = 256;

/** The settings at the top of a snapshot. The parser is loaded only when there are some. */
export async function readRepositoryConfig(
  snapshot: Snapshot,
  languages: readonly string[],
): Promise<RepositoryConfig> {
  const file = snapshot.files.find(({ path }) => path === FILE);
  if (!file) {
    if (snapshot.files.some(({ path }) => path === MISSPELT)) {
      throw new UserError(`${MISSPELT} is not read. Rename it to ${FILE}.`);
    }
    return { exclude: [], models: [] };
  }
  if (file.size > MAX_KIB * 1024) throw new UserError(`${FILE} is larger than ${MAX_KIB} KiB. Shorten it.`);

  const bytes = (await snapshot.read([FILE])).get(FILE);
  if (!bytes) throw new UserError(`${FILE} could not be read. Check its permissions.`);
  if (!isUtf8(bytes) || bytes.includes(0)) throw new UserError(`${FILE} is not UTF-8 text. Save it as UTF-8.`);
  const [{ parseSettings }, { repositorySchema }] = await Promise.all([
    import('./parse-settings.ts'),
    import('./repository-schema.ts'),
  ]);
  return parseSettings(FILE, new TextDecoder().decode(bytes), repositorySchema(languages));
}
