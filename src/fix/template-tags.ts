import type { Proposal } from '../model/proposal.ts';
import type { SinkFact } from '../model/sink-fact.ts';
import { sha256 } from '../text/hash.ts';

/** Switches escaping back on in a template's tag. The scan has worked out how the tag is written then. */
export function escapeTag(
  findingId: string,
  { path, start, end, convention }: SinkFact,
  bytes: Buffer | undefined,
): Proposal {
  const text = convention?.escaped;
  if (typeof text !== 'string' || !bytes) {
    const reason =
      'The tag writes markup or script on purpose, or escaping is off around it. Escape or sanitise the value by hand.';
    return { kind: 'refusal', findingId, code: 'template-needs-markup', reason };
  }
  return {
    kind: 'codemod',
    findingId,
    summary: 'Escape the value in the template',
    risk: 'If the value is meant to hold HTML, its tags will now show as text.',
    files: [{ path, hash: sha256(bytes), edits: [{ start, end, text }] }],
  };
}
