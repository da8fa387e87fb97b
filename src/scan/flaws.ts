import type { SinkRecord } from '../analysis/solver/sinks.ts';
import { contains, type Site } from '../model/span.ts';
import type { WeaknessId } from '../model/weakness-id.ts';
import type { Places } from './places.ts';

const MAX_GAP = 20;
const PROBE =
  /\.(?:exists|is_?(?:file|dir|directory|link)|l?stat|stat_?sync|exists_?sync|access(?:_?sync)?|get_?size|exist|file|directory)\??$/i;

/** Whether a sink only asks about a file. */
export function isProbe({ fact }: SinkRecord): boolean {
  return PROBE.test(fact.api);
}

/** Sinks that share one of these keys have one flaw between them. */
function keysOf({ fact, valueKey, originKey, isRemote, flow }: SinkRecord): string[] {
  const { path, start, end, weakness, scope, dangerous } = fact;
  const call = `${path} ${start} ${end} ${weakness} ${dangerous}`;
  if (dangerous && weakness.startsWith('hardcoded-') && fact.argument)
    return [`${path} ${fact.argument.start} ${weakness}`];
  if (dangerous && weakness === 'file-inclusion' && valueKey !== undefined)
    return [`${path} ${scope.start} ${weakness} ${valueKey}`];
  // A command line that is added to, step by step, in a member.
  if (dangerous && weakness === 'command-injection' && fact.api.endsWith('='))
    return [`${path} ${scope.start} ${fact.api} ${originKey}`];
  if (!dangerous || (weakness !== 'path-traversal' && weakness !== 'zip-slip')) return [call];
  return [
    `${call} ${originKey}`,
    // Checking that a file exists and then reading it.
    ...(valueKey === undefined ? [] : [`${path} ${scope.start} ${weakness} ${valueKey} ${flow?.[0]?.start}`]),
    // Making an entry's folder and then its file.
    ...(weakness === 'zip-slip' ? [`${path} ${scope.start} ${weakness} ${originKey}`] : []),
    // A name that should have been checked where it came in, however many functions then use it.
    ...(isRemote ? [`${weakness} ${originKey}`] : []),
  ];
}

function isJoined(first: Site, second: Site, places: Places): boolean {
  const between = places.text({ ...first, start: first.end, end: second.start });
  return /^(?:[ .+]|'[^'\n]*'|"[^"\n]*")+$/.test(between.length <= MAX_GAP ? between : '');
}

/** `md5(md5(text))`, or generators that make one value between them, as in `uniqid() . mt_rand()`. */
function isNestedSetting({ fact }: SinkRecord, outer: SinkRecord | undefined, places: Places): boolean {
  const isAlike =
    outer?.fact.dangerous === true && outer.fact.path === fact.path && outer.fact.weakness === fact.weakness;
  return (
    isAlike &&
    fact.dangerous &&
    /^weak-(?:random|hash)$/.test(fact.weakness) &&
    (contains(outer.fact, fact) || isJoined(outer.fact, fact, places))
  );
}

/** A key is reported where it is written, and not again at each call that it is passed to. */
function definitionOf(record: SinkRecord, named: ReadonlyMap<string | undefined, SinkRecord>): SinkRecord | undefined {
  const isPassed = record.fact.weakness.startsWith('hardcoded-') && !record.fact.api.endsWith('=');
  return isPassed && record.valueKey !== undefined ? named.get(record.valueKey) : undefined;
}

/** A call that shows the second weakness of a pair has the first only as a part of that. */
const PART_OF: Partial<Record<WeaknessId, WeaknessId>> = {
  'weak-hash': 'weak-password-hash',
  'header-injection': 'open-redirect',
};

const callKey = ({ path, start, end }: Site, weakness: WeaknessId | undefined) => `${path} ${start} ${end} ${weakness}`;

/** Groups sinks, which are in path and offset order, by the flaw that they show. */
export function groupByFlaw(records: readonly SinkRecord[], places: Places): SinkRecord[][] {
  const definitions = records.filter(
    ({ fact }) => fact.dangerous && fact.weakness.startsWith('hardcoded-') && fact.api.endsWith('='),
  );
  const named = new Map(definitions.map((record) => [record.valueKey, record]));
  const flawed = new Set(records.flatMap(({ fact }) => (fact.dangerous ? callKey(fact, fact.weakness) : [])));
  const flaws: SinkRecord[][] = [];
  const byKey = new Map<string, SinkRecord[]>();
  const latest = new Map<string, SinkRecord[]>();
  for (const record of records) {
    if (definitionOf(record, named)) continue;
    if (record.fact.dangerous && flawed.has(callKey(record.fact, PART_OF[record.fact.weakness]))) continue;
    const [whole] = latest.get(PART_OF[record.fact.weakness] ?? '') ?? [];
    if (record.fact.dangerous && whole?.fact.path === record.fact.path && contains(whole.fact, record.fact)) continue;
    const keys = keysOf(record);
    // Whatever a function asks about a name belongs to the flaw of its using that name.
    const { path, scope, dangerous } = record.fact;
    const inFunction = dangerous && keys.length > 1 ? `${path} ${scope.start} ${record.originKey}` : undefined;
    const sibling = inFunction === undefined ? undefined : byKey.get(inFunction);
    const asked = sibling && (isProbe(record) || sibling.every(isProbe)) ? sibling : undefined;
    const previous = latest.get(record.fact.weakness);
    let flaw = isNestedSetting(record, previous?.[0], places)
      ? previous
      : keys.map((key) => byKey.get(key)).find(Boolean);
    flaw ??= asked;
    if (!flaw) flaws.push((flaw = []));
    flaw.push(record);
    for (const key of inFunction ? [...keys, inFunction] : keys) byKey.set(key, flaw);
    if (record.fact.dangerous) latest.set(record.fact.weakness, flaw);
  }
  return flaws;
}
