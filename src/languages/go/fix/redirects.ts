import type { CallFixer } from '../../../edits/emitter.ts';
import { declarationOf } from './calls.ts';
import { cure } from './cures.ts';
import { packageMates } from './names.ts';

/** A redirect that other code shares, with targets of unknown origin, may have to leave the site. So it is for review. */
export const reviewSharedRedirect: CallFixer = ({ draft, sink, node }) => {
  const { file } = draft;
  const unknown = sink.readings.filter(([first]) => first?.kind === 'hole' && first.state === 'unexplained');
  const name = declarationOf(node).field('name')?.text ?? '';
  const calls = [file.text, ...packageMates(file)].flatMap(
    (text) => text.match(new RegExp(`\\b${name}\\(`, 'g')) ?? [],
  );
  // One of these is the function's own declaration.
  const isShared = calls.length > 2 || (/^[A-Z]/.test(name) && calls.length < 2);
  const value = sink.argument && file.root.covering(sink.argument);
  if (!value || !unknown.some((reading) => reading.length > 1 || isShared)) return undefined;
  draft.replace(
    value,
    cure(draft, { kind: 'local-url', fallback: '/' }, { node: value, code: value.text, converted: false, sink }),
  );
  return {
    summary: 'Keep the redirect on this site',
    risk: 'Other targets of unknown origin reach this redirect too, and one on another site would go to / instead.',
  };
};
