import type { SourceFile } from './discover.ts';
import { lowerFile } from './lower-file.ts';

/** Each result is JSON text, which crosses threads several times faster than the objects would. */
export default async function lowerBatch(files: readonly SourceFile[]): Promise<string[]> {
  const results: string[] = [];
  for (const file of files) {
    const lowered = await lowerFile(file);
    try {
      results.push(JSON.stringify(lowered));
    } catch {
      results.push(JSON.stringify({ ...lowered, module: undefined }));
    }
  }
  return results;
}
