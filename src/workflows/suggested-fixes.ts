import type { Codemod, Proposal } from '../model/proposal.ts';
import type { Snapshot } from '../model/snapshot.ts';
import type { SuggestedFix } from '../model/triage-scan.ts';
import { indexLines } from '../text/line-index.ts';
import { maskSecrets } from '../text/mask.ts';

/** The safe codemods by finding id, with lines and columns in place of offsets. */
export async function suggestFixes(
  snapshot: Snapshot,
  proposals: readonly Proposal[],
): Promise<Map<string, SuggestedFix>> {
  const codemods = proposals.filter((proposal) => proposal.kind === 'codemod').filter(isFitToOffer);
  const contents = await snapshot.read([...new Set(codemods.flatMap(({ files }) => files.map(({ path }) => path)))]);
  const indexes = new Map([...contents].map(([path, bytes]) => [path, indexLines(bytes.toString())]));

  const fixes = new Map<string, SuggestedFix>();
  for (const { findingId, summary, files } of codemods) {
    const replacements = files.flatMap(({ path, edits }) => {
      const lines = indexes.get(path);
      if (!lines) throw new Error(`${path} could not be read again`);
      return edits.map(({ start, end, text }) => {
        const { line: endLine, column: endColumn } = lines.position(end);
        return { path, ...lines.position(start), endLine, endColumn, text };
      });
    });
    fixes.set(findingId, { summary, replacements });
  }
  return fixes;
}

/** A report travels further than the code, and a masked edit would be a wrong one. */
function isFitToOffer({ risk, files }: Codemod): boolean {
  const lines = files.flatMap(({ edits }) => edits).flatMap(({ text }) => text.split('\n'));
  return risk === undefined && lines.length > 0 && lines.every((line) => maskSecrets(line) === line);
}
