import type { Cure } from '../edits/emitter.ts';
import { refuse } from '../edits/refused.ts';
import type { Splice } from '../model/sink-fact.ts';
import type { Site } from '../model/span.ts';
import { type Job, listed, type Planner } from './planner.ts';
import { dangerousIn, type Sighting, stretchesOf, textOf, type View, viewsOf } from './splices.ts';
import { StringEdits } from './string-edits.ts';

// Weaknesses that one escape cures wherever the value stands.

/** The outermost expression around a hole that holds none of the program's own `syntax`. */
function siteFor(
  { sink }: Job,
  views: readonly View[],
  { around }: Sighting,
  syntax: RegExp,
): Site | Splice | undefined {
  const stretch = around.find(({ key }) => !stretchesOf(views, key).some((each) => syntax.test(textOf(each))));
  if (stretch) return stretch.splice;
  return sink.argument && !views.some(({ text }) => syntax.test(text))
    ? { path: sink.path, ...sink.argument }
    : undefined;
}

function wholeInput(what: string): never {
  return refuse(
    'whole-value-from-input',
    `The value is the whole ${what}, so escaping it would break what it is for. Build the ${what} from fixed text and plain values.`,
  );
}

function escaping(cure: Cure, syntax: RegExp, purpose: string, whole?: string): Planner {
  return (job) => {
    const views = viewsOf(job.sink);
    const edits = new StringEdits(job.workspace, job.sink);
    const names = dangerousIn(views).map((sighting) => {
      const site = siteFor(job, views, sighting, syntax);
      const code = site && edits.valueOf(site).node.text;
      const isMeantAsSyntax =
        whole !== undefined &&
        (cure.kind === 'regex'
          ? /reg|pattern|expr|\bre\b/i.test(
              `${code} ${job.finding.flow[0]?.code}`.replace(
                /RegExp|re\.\w+|Pattern\.\w+|regexp\.\w+|Regex[.(]|preg_\w+/g,
                '',
              ),
            )
          : sighting.view.text === '\0');
      if (!site || isMeantAsSyntax) wholeInput(whole ?? 'text');
      return edits.cure(site, cure);
    });
    edits.finish();
    return { summary: `Escape ${listed(names)} ${purpose}` };
  };
}

export const planLine = escaping({ kind: 'one-line' }, /[\r\n]/, 'so that it stays on one line');
export const planRegex = escaping({ kind: 'regex' }, /[\\^$.*+?()[\]{}|]/, 'so that it matches literally', 'pattern');
export const planLdap = escaping({ kind: 'ldap' }, /[()*\\=]/, 'for the LDAP filter', 'filter');

/** Replaces a quoted value, quotes and all, by code that writes it as an XPath string. */
export const planXpath: Planner = (job) => {
  const views = viewsOf(job.sink);
  const edits = new StringEdits(job.workspace, job.sink);
  const names = dangerousIn(views).map(({ view, around }) => {
    const stretch = around.find(
      ({ start, end }) => end === start + 1 && /^(['"])\0\1$/.test(view.text.slice(start - 1, end + 1)),
    );
    if (!stretch)
      refuse(
        'xpath-not-a-string',
        'The value is not one whole quoted string of the expression. Pass it as an XPath variable by hand.',
      );
    const { rewrite, slots } = edits.around(stretch.splice);
    for (const slot of slots) {
      const index = rewrite.expression.atoms.indexOf(slot);
      for (const quote of [rewrite.expression.atoms[index - 1], rewrite.expression.atoms[index + 1]]) {
        if (quote?.kind !== 'character' || !/['"]/.test(quote.text))
          refuse('xpath-not-a-string', 'The quotes around the value are written elsewhere. Fix it by hand.');
        edits.replace(rewrite, quote, quote, []);
      }
    }
    return edits.cure(stretch.splice, { kind: 'xpath-literal' });
  });
  edits.finish();
  return { summary: `Write ${listed(names)} as an XPath string` };
};
