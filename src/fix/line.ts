import type * as Ir from '../analysis/ir.ts';
import { printfSyntax } from '../analysis/lexers/format.ts';
import { refuse } from '../edits/refused.ts';
import { contains, type Span, sameSpan } from '../model/span.ts';
import { listed, type Planner } from './planner.ts';
import { dangerousIn, type Stretch, textOf, viewsOf } from './splices.ts';
import { StringEdits } from './string-edits.ts';

/** Whether a call does something with one of its arguments other than write it as text. */
function needsItsType({ args }: Ir.Call, site: Span): boolean {
  const position = args.findIndex(({ value }) => sameSpan(value, site));
  const start = args.findIndex(
    ({ value }, index) => index < position && value.op === 'constant' && /[%{]/.test(String(value.value)),
  );
  const format = args[start]?.value;
  if (args[position]?.spread || args[position]?.value.op === 'collection') return true;
  if (format?.op !== 'constant') return false;
  const text = String(format.value);
  const isTyped = printfSyntax(text).some(
    ({ argument, plain }) => typeof argument === 'string' || (argument === position - start - 1 && !plain),
  );
  return isTyped || /\{[^{}]*:[^{}]*\}/.test(text);
}

/** Keeps a logged value, or a header, on one line. It edits only the call itself: the program may need the value as it is. */
export const planLine: Planner = ({ workspace, sink }) => {
  const { path, argument } = sink;
  if (!argument)
    refuse('not-an-expression', 'The value is not an argument of its own. Remove its line breaks by hand.');
  const edits = new StringEdits(workspace, sink);
  const sites = dangerousIn(viewsOf(sink)).map(({ around, view }) => {
    // The call's own arguments, and the values of strings that are written in them.
    const isInCall = ({ splice }: Stretch) =>
      splice.path === path &&
      contains(sink, splice.within) &&
      (sameSpan(splice.within, sink) || edits.find({ path, ...splice.within }));
    const outside = around.findIndex((stretch) => !isInCall(stretch));
    const stretch = (outside < 0 ? around : around.slice(0, outside)).at(-1);
    if (/[\r\n]/.test(stretch ? textOf(stretch) : view.text)) {
      refuse(
        'own-line-breaks',
        'The text has line breaks of the program’s own. Remove those of the outside data where it is added.',
      );
    }
    return stretch?.splice ?? { path, ...argument };
  });
  const call = workspace
    .open(path)
    .file.nodesAt(sink)
    .find((node) => node.op === 'call');
  const outermost = sites.filter((site) => !sites.some((other) => contains(other, site) && !sameSpan(other, site)));
  if (call && outermost.some((site) => needsItsType(call, site))) {
    refuse(
      'formatted-value',
      'The call formats the value by its type, so it cannot be given text. Remove its line breaks by hand.',
    );
  }
  const names = outermost.map((site) => edits.cure(site, { kind: 'one-line' }));
  edits.finish();
  return { summary: `Keep ${listed(names)} on one line` };
};
