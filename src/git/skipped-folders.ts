const SKIPPED = /(?:^|\/)(?:node_modules|\.git)(?:\/|$)/;

/** No snapshot lists these, whatever the ignore files say. */
export function isInSkippedFolder(path: string): boolean {
  return SKIPPED.test(path);
}
