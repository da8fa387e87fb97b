import { posix } from 'node:path';
import { HAZARD, SOURCES, UNTRUSTED } from '../../analysis/hazards.ts';
import type { BindingRule, LibraryCall } from '../../analysis/library/model.ts';
import { isExpression, widerWords } from '../../analysis/library/settings/surroundings.ts';
import { newRecord, type SinkRecord } from '../../analysis/solver/sinks.ts';
import { groupBy } from '../../model/group-by.ts';
import { partitionPoint } from '../../model/partition-point.ts';
import type { SinkFact } from '../../model/sink-fact.ts';
import type { Places } from '../places.ts';
import { namesUserText } from '../user-text.ts';
import { chainsIn, exposedPart, readsRequest } from './expressions.ts';
import { printsText } from './plain-text.ts';
import type { Template } from './read-template.ts';
import { isTemplate } from './registry.ts';
import { membersIn, type StoredMembers, storedMembers } from './stored-members.ts';

type Printed = Template['outputs'][number];

const WEAKNESS = 'escaping-disabled';
/** Objects through which a template reads its variables. */
const CONTEXT = /^(?:this|locals|it|Model|ViewBag|ViewData|TempData|requestScope|request)$/;
/** Tables of the application's own texts, whose keys are named after what they label. */
const OWN_TEXT = /^(?:resources?|labels?|i18n|lang|locale|strings|translations?)$/i;
/** Members that hold no text, or markup that the program has made, whatever else their object holds. */
const NOT_TEXT = /^(?:[Dd]ate[A-Z_]\w*|\w+(?:_at|At|_count|Count|Date)|HTML|Html|(?:rendered|safe)_?\w*)$/;
const ASSIGNMENT = /(?<![\w.-])(\w{1,60})[ \t]*=(?![="'])([^;\n%]{1,300})/g;

const STACK_TRACE = /(?:exception|error|\bex?)\??\.(?:get)?StackTrace\b/i;
const ROOT_FOLDER = /^(?:\.|templates?|views?|pages|jsps?|web(?:app|content|root)?)$/;

const isUserText = (chain: readonly string[]) => namesUserText(chain) && !chain.some((name) => OWN_TEXT.test(name));
const stemOf = (path: string) => posix.basename(path).split('.')[0] ?? '';
const exposedIn = ({ mode, expression }: Printed) => (mode === 'escaped' ? '' : exposedPart(expression));

function variablesIn(code: string): string[] {
  const texts = chainsIn(code).filter((chain) => !chain.slice(1).some((name) => NOT_TEXT.test(name)));
  return texts.flatMap((chain) => chain.find((name) => !CONTEXT.test(name)) ?? []);
}

/** A template is given members, keys and named arguments. A plain variable can be one of those only in some languages. */
function canReachTemplate(call: LibraryCall): boolean {
  const { run, at, method, args } = call;
  const carried = args[0]?.value.taint?.carried ?? 0;
  // A page's own address is known only in the browser.
  if ((carried & UNTRUSTED) === SOURCES.page && !isTemplate(run.scope.path)) return false;
  const isVariable = isExpression(at) && at.op === 'assign' && at.target.op === 'name';
  if (!isVariable || /\blocals\b/.test(widerWords(call))) return true;
  return /^[@$A-Z]/.test(method) || /\.(?:java|cs|rb)$/.test(run.scope.path) || isTemplate(run.scope.path);
}

/** Has the solver watch each name that a template prints raw, to learn whether the code gives it a request's data. */
export function templateBindings(templates: readonly Template[]): BindingRule[] {
  const printed = templates.flatMap(({ outputs }) => outputs.map(exposedIn));
  const members = printed.flatMap(membersIn).filter(({ member }) => !NOT_TEXT.test(member));
  const names = new Set([...printed.flatMap(variablesIn), ...members.map(({ member }) => `\\$?${member}`)]);
  if (names.size === 0) return [];
  return [
    {
      name: new RegExp(`^@?(?:${[...names].join('|')})$`),
      sinks: [
        {
          weakness: WEAKNESS,
          at: [0],
          when: canReachTemplate,
          hazards: HAZARD.htmlText,
          convention: { templateVariable: true },
        },
      ],
    },
  ];
}

/** Whether the function that sets a variable names the template, or is the action that it is named after. */
function renders({ fact }: SinkRecord, path: string, hasNamesakes: boolean, places: Places): boolean {
  const stem = stemOf(path);
  const code = places.text({ path: fact.path, ...fact.scope });
  const named = code.split(stem).some((before, index, parts) => {
    return /["'`/.:]$/.test(before) && /^(?:\.[\w.]+)?(?:["'`,]|$)/m.test(parts[index + 1] ?? '-');
  });
  const symbol = fact.symbol.toLowerCase().replaceAll('_', '');
  const folder = posix.basename(posix.dirname(path)).toLowerCase().replaceAll('_', '');
  // Many folders have an `index`.
  const isThisOne =
    !hasNamesakes ||
    ROOT_FOLDER.test(folder) ||
    `${fact.path} ${code}`.toLowerCase().replaceAll('_', '').includes(folder);
  return (named && isThisOne) || symbol.endsWith(`${folder}controller.${stem.toLowerCase().replaceAll('_', '')}`);
}

/** The variables that a template itself fills from the request. */
function requestVariables({ text }: Template): Set<string> {
  const names = new Set<string>();
  for (const [, name = '', value = ''] of text.matchAll(ASSIGNMENT)) {
    // The rows that a query finds are not the request that it was made from.
    const code = value.includes('.executeQuery(') ? '' : exposedPart(value);
    if (readsRequest(code) || variablesIn(code).some((other) => names.has(other))) names.add(name);
  }
  return names;
}

/** The tag as a fix would write it. Escaping would break a script, or markup that the tag itself builds. */
function escapedForm(
  text: string,
  scriptTags: readonly RegExpExecArray[],
  { start, end, language, expression, mode }: Printed,
  given: ReadonlyMap<string, SinkRecord[]>,
  traced: SinkRecord | undefined,
): SinkFact['convention'] {
  const tag = text.slice(start, end);
  const escaped = language.escape(tag, text);
  const isInScript = scriptTags[partitionPoint(scriptTags, ({ index }) => index < start) - 1]?.[0] === '<script';
  const buildsMarkup = /<[a-z/]|nl2br|markdown|marked|json/i.test(expression);
  if (escaped === tag || isInScript || buildsMarkup) return undefined;
  const bindingsOf = (name: string) => given.get(name)?.map(({ fact }) => fact) ?? [];
  return mode === 'unescaped' && printsText(expression, text, bindingsOf, traced?.fact)
    ? { escaped, printsText: true }
    : { escaped };
}

function recordsOf(
  template: Template,
  hasNamesakes: boolean,
  given: ReadonlyMap<string, SinkRecord[]>,
  printed: readonly SinkRecord[],
  stored: StoredMembers,
  places: Places,
): SinkRecord[] {
  const { path, text, outputs } = template;
  const scriptTags = [...text.matchAll(/<\/?script/g)];
  let ownVariables: Set<string> | undefined;
  return outputs.map((output) => {
    const { start, end, language, mode } = output;
    const code = exposedIn(output);
    const variables = variablesIn(code);
    const traced = code === '' ? undefined : printed.find(({ fact }) => fact.start < end && start < fact.end);
    const direct =
      variables
        .flatMap((name) => given.get(name) ?? [])
        .find((each) => each.fact.dangerous && renders(each, path, hasNamesakes, places)) ?? traced;
    const isDirect =
      readsRequest(code) || variables.some((name) => (ownVariables ??= requestVariables(template)).has(name));
    const isTraced = isDirect || direct !== undefined;
    const binding = isTraced ? direct : stored.writerOf(code, text);
    const showsTrace = STACK_TRACE.test(output.expression);
    const dangerous = showsTrace || isTraced || binding !== undefined || chainsIn(code).some(isUserText);
    const site = { path, start, end };
    const steps = binding
      ? [...(binding.flow ?? []), { path: binding.fact.path, start: binding.fact.start, end: binding.fact.end }]
      : [];
    const fact: SinkRecord['fact'] = {
      ...site,
      weakness: showsTrace ? 'error-exposure' : WEAKNESS,
      api: `${language.id}.${mode}`,
      convention:
        dangerous && !showsTrace
          ? escapedForm(text, scriptTags, output, given, isDirect ? traced : undefined)
          : undefined,
      symbol: '',
      scope: { start: 0, end: text.length },
      readings: [],
      truncated: false,
      dangerous,
    };
    return {
      ...newRecord(fact, !isTraced),
      flow: dangerous ? steps : undefined,
      handler: binding?.handler,
      isDefended: (binding?.isDefended === true && !isDirect) || (!isTraced && !showsTrace && stored.isCleaned(code)),
      suspicious: code !== '' && mode === 'raw',
      unexplained: new Map(code === '' || dangerous ? [] : [[code, site]]),
    };
  });
}

/** Replaces what the solver saw of template variables with one record for each value that a template prints. */
export function withTemplates(
  records: readonly SinkRecord[],
  templates: readonly Template[],
  places: Places,
): SinkRecord[] {
  const isBinding = ({ fact }: SinkRecord) => fact.convention?.templateVariable === true;
  const tainted = records.filter((record) => isBinding(record) && record.fact.dangerous);
  const given = groupBy(records.filter(isBinding), ({ fact }) => fact.api.replace(/\W/g, ''));
  // A page whose own code is analysed shows what each of its tags prints.
  const printed = groupBy(tainted, ({ fact }) => (fact.convention?.printed ? fact.path : undefined));
  const stored = storedMembers(given, places);
  const byStem = groupBy(templates, ({ path }) => stemOf(path));
  return [
    ...records.filter((record) => !isBinding(record)),
    ...templates.flatMap((template) =>
      recordsOf(
        template,
        byStem.get(stemOf(template.path))?.length !== 1,
        given,
        printed.get(template.path) ?? [],
        stored,
        places,
      ),
    ),
  ];
}
