/** As in git: half of a file has to be there for it to count as the same file. */
const SAME_FILE = 0.5;
/** A line that many files have says little about any of them, and counting it would be quadratic. */
const COMMON_LINE = 50;

const linesOf = (text: string) =>
  new Set(
    text
      .split('\n')
      .map((line) => line.trim())
      .filter(Boolean),
  );

/** The new path of each deleted file that was renamed. Both maps go from path to text. */
export function findRenames(
  deleted: ReadonlyMap<string, string>,
  added: ReadonlyMap<string, string>,
): Map<string, string> {
  const holders = new Map<string, string[]>();
  for (const [path, text] of added) {
    for (const line of linesOf(text)) {
      const paths = holders.get(line);
      if (paths) paths.push(path);
      else holders.set(line, [path]);
    }
  }

  const candidates: { from: string; to: string; similarity: number }[] = [];
  for (const [from, text] of deleted) {
    const telling = [...linesOf(text)]
      .map((line) => holders.get(line) ?? [])
      .filter(({ length }) => length <= COMMON_LINE);
    const shared = new Map<string, number>();
    for (const to of telling.flat()) shared.set(to, (shared.get(to) ?? 0) + 1);
    for (const [to, count] of shared) {
      const similarity = count / telling.length;
      if (similarity >= SAME_FILE) candidates.push({ from, to, similarity });
    }
  }

  const renames = new Map<string, string>();
  const taken = new Set<string>();
  for (const { from, to } of candidates.sort((a, b) => b.similarity - a.similarity)) {
    if (renames.has(from) || taken.has(to)) continue;
    renames.set(from, to);
    taken.add(to);
  }
  return renames;
}
