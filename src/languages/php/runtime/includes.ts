import { posix } from 'node:path';
import type * as Ir from '../../../analysis/ir.ts';
import { flatten, HOLE } from '../../../analysis/lexers/flat.ts';
import type { LibraryCall, Models } from '../../../analysis/library/model.ts';
import { valueAt } from '../../../analysis/library/operands.ts';
import { taintIn } from '../../../analysis/solver/containers.ts';
import { newFrame } from '../../../analysis/solver/entries.ts';
import { evaluate } from '../../../analysis/solver/evaluate.ts';
import { loadFile } from '../../../analysis/solver/modules.ts';
import { unfold } from '../../../analysis/solver/readings.ts';
import { here, type Run } from '../../../analysis/solver/run.ts';
import { capture, fork, merge, write } from '../../../analysis/solver/state.ts';
import { type Code, NULL, SCALAR, UNKNOWN, type Value } from '../../../analysis/solver/values.ts';
import { groupBy } from '../../../model/group-by.ts';
import { nearest } from '../link.ts';
import { SCRIPT } from '../names.ts';
import { cellNamed, globalCell } from './variables.ts';

const MAX_CANDIDATES = 12;
const MAX_DEPTH = 10;
/** A file that takes more steps than this runs once for each set of variables that hold outside data. */
const CHEAP_STEPS = 3000;

/** What running a costly file did. */
interface Replay {
  result: Value;
  variables: [name: string, value: Value | undefined][];
  exposed: boolean;
}

interface Included {
  byBaseName: Map<string, string[]>;
  replays: Map<string, Map<string, Replay>>;
}

const includedInRun = new WeakMap<Run, Included>();

function includedIn(run: Run): Included {
  const included = includedInRun.get(run) ?? {
    byBaseName: groupBy([...run.program.modules.keys()], (path) => posix.basename(path)),
    replays: new Map(),
  };
  includedInRun.set(run, included);
  return included;
}

/** The top-level code of a file. */
export function scriptOf(run: Run, path: string): Code | undefined {
  const script = loadFile(run, path)?.scope.variables.get(SCRIPT)?.value;
  return script?.kind === 'thing' ? script.code : undefined;
}

/** The file that a path ends in. What comes before its last unknown part, often a root folder, is not needed. */
function fileAt(run: Run, written: string): string | undefined {
  const tail = posix.normalize(`./${written.slice(written.lastIndexOf(HOLE) + 1).replaceAll('\\', '/')}`);
  const candidates = includedIn(run).byBaseName.get(posix.basename(tail)) ?? [];
  const from = run.scope.path;
  const relative = [from, run.entry.path].map((path) => posix.join(posix.dirname(path), tail));
  const ending = `/${tail.replace(/^(?:\.\.\/)+/, '')}`;
  const others = candidates.filter((path) => path !== from && `/${path}`.endsWith(ending));
  return relative.find((path) => path !== from && candidates.includes(path)) ?? nearest(others, from);
}

function isRunning(run: Run, node: Ir.Node): boolean {
  for (let frame: Run['frame'] | undefined = run.frame; frame; frame = frame.parent) {
    if (frame.node === node) return true;
  }
  return false;
}

/** Runs a file's top-level code with the variables of the code that includes it. */
function runScript({ run, at }: LibraryCall, node: Ir.Closure, home: Code['scope']): Value {
  const { frame, scope, state } = run;
  const { returns } = (run.frame = newFrame(run, node, '', here(run, at)));
  run.scope = { ...scope, path: home.path, parent: home };
  if (node.body) evaluate(run, node.body);
  if (state.alive) returns.outcomes.push(capture(state, returns.mark, SCALAR));
  const result = merge(state, returns.mark, returns.outcomes);
  // A file that always exits, as an installer's stub does, must not hide the code after the `include`.
  state.alive = true;
  run.frame = frame;
  run.scope = scope;
  return result;
}

function includeFile(call: LibraryCall, path: string): Value {
  const { run } = call;
  const { entry, scope, state } = run;
  const script = scriptOf(run, path);
  if (script?.node.op !== 'closure' || isRunning(run, script.node) || run.frame.depth > MAX_DEPTH) return UNKNOWN;
  const mark = globalCell(run, `included ${path}`);
  if (mark.value && call.method === 'include_once') return UNKNOWN;
  write(state, mark, SCALAR);

  const { replays } = includedIn(run);
  const tainted = entry.exposed
    ? [...scope.variables].filter(([name, { value }]) => name.startsWith('$') && value && taintIn(run, value))
    : [];
  const shape = tainted.map(([name]) => name).join();
  const replay = replays.get(path)?.get(shape);
  if (replay) {
    for (const [name, value] of replay.variables) write(state, cellNamed(scope, name), value);
    entry.exposed ||= replay.exposed;
    entry.tainted ||= replay.exposed;
    return replay.result;
  }

  const { steps } = entry;
  const before = new Map(Array.from(scope.variables, ([name, { value }]) => [name, value]));
  const result = runScript(call, script.node, script.scope);
  if (entry.steps - steps > CHEAP_STEPS) {
    const variables = Array.from(scope.variables, ([name, { value }]): Replay['variables'][number] => [name, value]);
    const changed = variables.filter(([name, value]) => value !== before.get(name));
    const known = replays.get(path) ?? new Map<string, Replay>();
    replays.set(path, known.set(shape, { result, variables: changed, exposed: entry.exposed }));
  }
  return result;
}

function include(call: LibraryCall): Value {
  const { run } = call;
  const { readings } = unfold(run, valueAt(call, 0) ?? NULL);
  const paths = new Set(readings.flatMap((reading) => fileAt(run, flatten(reading).text) ?? []));
  const runs = [...paths].slice(0, MAX_CANDIDATES).map((path) => () => includeFile(call, path));
  return runs.length > 0 ? fork(run.state, runs) : UNKNOWN;
}

export const includes: Models = {
  'php.{include,include_once}': { sinks: [{ weakness: 'file-inclusion', at: [0] }], evaluate: include },
  'wordpress.load_template': { like: 'php.include' },
};
