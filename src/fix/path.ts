import { Refused, refuse } from '../edits/refused.ts';
import type { Part } from '../edits/string-expression.ts';
import type { SinkFact } from '../model/sink-fact.ts';
import { contains, type Site } from '../model/span.ts';
import { assignmentsTo, conditionsOn } from './local-flow.ts';
import { type Job, listed, type Planner } from './planner.ts';
import { dangerousIn, type Sighting, type Stretch, viewsOf } from './splices.ts';
import { StringEdits } from './string-edits.ts';

const FOLDER_NAME = /(?:dir|directory|folder|root|base|path|home|cwd\(\))\W*$/i;
/** Such a name can also hold the start of a file's name. */
const FOLDER_OR_STEM = /(?:base|path)\W*$/i;
const REQUEST_PATH =
  /\b(?:req|request|ctx|self|r)\.(?:url|originalUrl|path|path_info|URL\.Path|Path|getPathInfo|getRequestURI|getServletPath)\b|\.pathname\b|PATH_INFO|REQUEST_URI/;
/** Code that gives another value each time cannot be repeated to name the folder. */
const NOT_REPEATABLE =
  /\b(?:await|yield)\b|(?:temp|tmp|random|uuid|now|time|next|pop|shift|create|make|new)\w*\s*\(|\+\+|--/i;

/** What these give no longer starts with the folder as it is written. */
const MOVES_PATH =
  /\b(?:expanduser|expandvars|realpath(?:Sync)?|expand_path|EvalSymlinks|getCanonical\w+|toRealPath)\(|\.resolve\(\)/;

function noFolder(): never {
  return refuse(
    'path-without-folder',
    'No fixed folder stands before the value, so there is none to keep the path in. Join it to the folder that it belongs in and run again.',
  );
}

/** Splits text and code at each slash of the text. */
function segmentsOf(parts: readonly Part[]): Part[][] {
  const segments: Part[][] = [[]];
  for (const part of parts) {
    const startsRoot = typeof part === 'string' && segments.length === 1 && segments[0]?.length === 0;
    // Slashes inside one stretch of text can stay there.
    const [first = '', ...rest] =
      typeof part === 'string' && !startsRoot ? (part.startsWith('/') ? ['', part.slice(1)] : [part]) : [part];
    if (first !== '') segments.at(-1)?.push(first);
    segments.push(...rest.map((text) => (text === '' ? [] : [text])));
  }
  const trimmed = segments.map((segment) =>
    segment.map((part, index) =>
      typeof part === 'string' && index === segment.length - 1 ? part.replace(/(?<=.)\/$/, '') : part,
    ),
  );
  return trimmed.filter((segment) => segment.length > 0);
}

/** Where the folder ends in the text before a value. `previous` is the code of the expression just before the value. */
function folderEnd({ finding }: Job, { view, offset }: Sighting, previous: string | undefined): number {
  const before = view.text.slice(0, offset);
  // A request's own path brings the slash that follows the folder, and so must a value after something called a folder.
  const bringsSlash = REQUEST_PATH.test(finding.flow[0]?.code ?? '') || FOLDER_NAME.test(previous ?? '');
  if (bringsSlash && /[\0\p{L}\p{N}]$/u.test(before)) {
    const mayFinishName =
      FOLDER_OR_STEM.test(previous ?? '') && !before.endsWith('\0') && /^\0\.\w+$/.test(view.text.slice(offset));
    return mayFinishName && !REQUEST_PATH.test(finding.flow[0]?.code ?? '') ? noFolder() : offset;
  }
  return Math.max(before.lastIndexOf('/'), before.lastIndexOf('\\')) + 1;
}

/** The parts of the expression around `level` that come before the folder's end, as they can be written there. */
function folderParts(job: Job, edits: StringEdits, sighting: Sighting, level: Stretch): Part[] {
  const { view, around, offset } = sighting;
  const { path, within } = level.splice;
  const { file } = job.workspace.open(path);
  const start = around[level.depth - 1]?.start ?? 0;
  const isCode = ({ splice, depth }: Stretch) => {
    if (depth < level.depth || splice.path !== path || !contains(within, splice)) return false;
    return !file.nodesAt(splice).some(({ op }) => op === 'constant') && !edits.find(splice);
  };
  const previous = view.stretches.find(
    (stretch) => stretch.end === offset && stretch.start >= start && isCode(stretch),
  );
  const end = folderEnd(job, sighting, previous && job.workspace.value(previous.splice).text);
  if (end <= start || /^[./\\]*$/.test(view.text.slice(start, end))) noFolder();

  const parts: Part[] = [];
  for (let at = start; at < end; ) {
    const whole = view.stretches.find(
      (stretch) => stretch.start === at && stretch.end > at && stretch.end <= end && isCode(stretch),
    );
    const character = view.text.charAt(at);
    if (!whole && character === '\0') noFolder();
    const last = parts.at(-1);
    if (whole) parts.push({ code: job.workspace.value(whole.splice).text });
    else if (typeof last === 'string') parts[parts.length - 1] = last + character;
    else parts.push(character);
    at = whole?.end ?? at + 1;
  }
  if (parts.some((part) => typeof part !== 'string' && NOT_REPEATABLE.test(part.code))) noFolder();
  return parts;
}

interface Containment {
  site: Site;
  folder: Part[][];
}

function nameOf({ folder }: Containment): string {
  return folder
    .map((segment) => segment.map((part) => (typeof part === 'string' ? part : part.code)).join(''))
    .join('/');
}

function containmentFor(job: Job, edits: StringEdits, sighting: Sighting): Containment {
  const { around, view } = sighting;
  const moves = ({ splice }: Stretch) =>
    MOVES_PATH.test(job.workspace.open(splice.path).file.text.slice(splice.within.start, splice.within.end));
  // The check must see the path before its home folder or its links are resolved.
  const isMoved = view.text.startsWith('~') || view.stretches.some(moves);
  for (const level of isMoved ? around.toReversed() : around) {
    const parts = job.workspace.attempt(() => folderParts(job, edits, sighting, level));
    if (parts instanceof Refused) continue;
    const site = { path: level.splice.path, ...level.splice.within };
    const isAssignment = job.workspace
      .open(site.path)
      .file.nodesAt(site)
      .some(({ op }) => op === 'assign');
    if (!isAssignment) return { site, folder: segmentsOf(parts) };
  }
  return noFolder();
}

function containmentsFor(job: Job, edits: StringEdits, sink: SinkFact): Containment[] {
  const found = new Map<string, Containment>();
  const keyOf = ({ path, start, end }: Site) => `${path}:${start}:${end}`;
  for (const view of viewsOf(sink)) {
    const covered = new Set<string>();
    for (const sighting of dangerousIn([view])) {
      if (sighting.around.some(({ splice }) => covered.has(keyOf({ path: splice.path, ...splice.within })))) continue;
      const containment = containmentFor(job, edits, sighting);
      const key = keyOf(containment.site);
      // Where readings disagree on which value is the first dangerous one, the outer folder holds for all.
      const [outer = containment, inner] = [containment, found.get(key) ?? containment].toSorted(
        (a, b) => nameOf(a).length - nameOf(b).length,
      );
      if (inner && !nameOf(inner).startsWith(nameOf(outer))) noFolder();
      covered.add(key);
      found.set(key, outer);
    }
  }
  return [...found.values()];
}

/** The first call that is always reached before a sink with the same path written out again. One check serves both. */
function earliestLike(job: Job, sink: SinkFact): SinkFact {
  const { file } = job.workspace.open(sink.path);
  const codeOf = ({ argument }: SinkFact) => argument && file.text.slice(argument.start, argument.end);
  const [later] = file.nodesAt(sink);
  const earlier = job.sinksIn(sink.path).find((other) => {
    if (!other.dangerous || other.scope.start !== sink.scope.start || codeOf(other) !== codeOf(sink)) return false;
    const [node] = file.nodesAt(other);
    const between = { start: other.end, end: sink.start };
    const isReassigned = codeOf(sink)
      ?.match(/[\w$]+/g)
      ?.some((name) => assignmentsTo(file, name, between).length > 0);
    return node && later && conditionsOn(file, node, later).length === 0 && !isReassigned;
  });
  return earlier && earlier.start < sink.start ? earlier : sink;
}

/** The code of each expression that carries outside data into a sink. */
function carriersOf({ workspace }: Job, sink: SinkFact): string[] {
  const splices = dangerousIn(viewsOf(sink)).flatMap(({ around }) => around.map(({ splice }) => splice));
  const sites = [...splices, ...(sink.argument ? [{ path: sink.path, ...sink.argument }] : [])];
  return sites.flatMap(({ path, start, end }) =>
    path === sink.path ? workspace.open(path).file.text.slice(start, end) : [],
  );
}

/** A check of the joined path looks like one of the value, and would hide a later use of it that has no folder. */
function checkLaterUses(job: Job, edits: StringEdits): void {
  const { workspace, sink } = job;
  const own = new Set(carriersOf(job, sink));
  const bare = job
    .sinksIn(sink.path)
    .filter((other) => other.dangerous && other.start > sink.start && contains(sink.scope, other))
    .filter((other) => carriersOf(job, other).some((code) => own.has(code)))
    .some((other) => workspace.attempt(() => containmentsFor(job, edits, other)) instanceof Refused);
  if (bare) {
    refuse(
      'path-also-without-folder',
      'The value is used as a path again further down, with no folder before it. Join it to its folder there too and run again.',
    );
  }
}

/** Keeps each path inside the folder that the program puts before the outside data. The path itself is not changed. */
export const planPath: Planner = (job) => {
  const { workspace, sink } = job;
  const edits = new StringEdits(workspace, sink);
  const isSibling = (other: SinkFact) =>
    other.start !== sink.start && other.findingId !== undefined && other.findingId === sink.findingId;
  const own = [sink, ...job.sinksIn(sink.path).filter(isSibling)];
  const all = own.flatMap((each) => containmentsFor(job, edits, earliestLike(job, each)));
  checkLaterUses(job, edits);
  const containments = [
    ...new Map(all.map((each) => [`${each.site.path}:${each.site.start}:${each.site.end}`, each])).values(),
  ];
  for (const { site, folder } of containments) {
    const { emitter } = workspace.open(site.path);
    if (!emitter.contain) refuse('no-codemod', 'There is no codemod for paths in this language.');
    emitter.contain(workspace.draft(site.path), workspace.value(site), folder, sink);
  }
  return {
    summary: `Keep the path inside ${listed(containments.map(nameOf)).replace(/^the value$|^\d+ values$/, 'its folder')}`,
  };
};
