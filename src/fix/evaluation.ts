import type * as Ir from '../analysis/ir.ts';
import { refuse } from '../edits/refused.ts';
import type { SourceFile } from '../edits/source-file.ts';
import { calleeName, readsAfter } from './local-flow.ts';
import { listed, type Planner } from './planner.ts';
import { dangerousIn, viewsOf } from './splices.ts';

const COMPUTES =
  /expr|formula|calc|equation|math|comput|eval|code|script|program|snippet|cmd|command|func|term\b|arithmetic/i;
const NAMES_DATA = /json|literal|config|settings|options|payload|list|dict|items|tags|ids|array|coords?\b|point|tuple/i;
const NAMES_NUMBER =
  /\b(?:qty|quantity|count|amount|price|age|page|limit|offset|number|num|size|width|height|year|total)\b/i;

/** What the program does with a value says what it takes the value for. */
function meaningOf(file: SourceFile, value: Ir.Node): 'number' | 'data' | undefined {
  const parent = file.parentOf(value);
  switch (parent?.op) {
    case 'assign': {
      const reads = parent.target.op === 'name' ? readsAfter(file, parent.target.name, parent) : [];
      const meanings = new Set(reads.map((read) => meaningOf(file, read)));
      return meanings.has('data') ? 'data' : meanings.has('number') ? 'number' : undefined;
    }
    case 'typed':
      return meaningOf(file, parent);
    case 'field':
      if (parent.object !== value) return undefined;
      return parent.key === 'toFixed' ? 'number' : parent.key === 'toString' ? undefined : 'data';
    case 'operator':
      if (/^(?:element|iterate|key)$/.test(parent.operator)) return 'data';
      return /^(?:[<>]=?|[-*/%]|\/\/|numeric)$/.test(parent.operator) ? 'number' : undefined;
    case 'call':
      if (/^(?:len|sum|sorted|isArray|keys|values|entries|isinstance|dict|list|tuple)$/.test(calleeName(parent)))
        return 'data';
      return /^(?:isNaN|isFinite|isInteger|int|float|round|range)$/.test(calleeName(parent)) ? 'number' : undefined;
    default:
      return undefined;
  }
}

function runsCode(): never {
  return refuse(
    'eval-runs-code',
    'Nothing shows that only a number or literal data is meant, and a parser would break expressions. Use a parser for the small language that you need.',
  );
}

/** Replaces an evaluation by a parser, where the program plainly wants a number or literal data. */
export const planEvaluation: Planner = ({ workspace, sink, finding }) => {
  const { file, emitter } = workspace.open(sink.path);
  const call = file.nodesAt(sink).find((node) => node.op === 'call');
  const views = viewsOf(sink);
  const [sighting] = dangerousIn(views);
  if (
    !emitter.parseInstead ||
    !call ||
    !sighting ||
    !sink.argument ||
    calleeName(call) !== 'eval' ||
    call.args.length > 1
  )
    runsCode();
  const isBracketed = sighting.view.text === '(\0)';
  const splice = isBracketed ? sighting.around.find(({ start, end }) => start === 1 && end === 2)?.splice : undefined;
  const isWhole =
    views.every(({ text, holes }) => holes.length === 0 || text === sighting.view.text) &&
    (sighting.view.text === '\0' || splice);
  const holder = file.parentOf(call);
  const target = holder?.op === 'assign' ? file.text.slice(holder.target.start, holder.target.end) : '';
  const places = finding.flow.map(({ code }) =>
    code.replace(/\beval\s*\(|\/\/.*|#.*|\b(?:en|de)code\b|\bfunction\b/g, ''),
  );
  const names = [finding.symbol, finding.route?.pattern, target, ...places]
    .join(' ')
    .replace(/([a-z])([A-Z])|_/g, '$1 $2');
  if (
    !isWhole ||
    COMPUTES.test(names) ||
    (splice && (splice.within.start !== sink.argument.start || splice.path !== sink.path))
  )
    runsCode();

  const byName = NAMES_DATA.test(names) ? 'data' : NAMES_NUMBER.test(names) ? 'number' : undefined;
  const meant = isBracketed
    ? 'data'
    : (meaningOf(file, call) ?? (holder?.op === 'block' ? undefined : byName) ?? runsCode());
  const text = workspace.value(splice ?? { path: sink.path, ...sink.argument });
  emitter.parseInstead(workspace.draft(sink.path), workspace.node(sink), text, meant);
  return {
    summary: `Parse ${listed([text.text])} as ${meant === 'number' ? 'a number' : 'data'} instead of running it`,
  };
};
