import { setImmediate } from 'node:timers/promises';
import type * as Ir from '../analysis/ir.ts';
import type { BindingRule } from '../analysis/library/model.ts';
import type { Solution } from '../analysis/solve.ts';
import type { Language } from '../languages/language.ts';
import { grammarOf } from '../languages/registry.ts';
import type { NotRun } from '../model/finding.ts';
import { groupBy } from '../model/group-by.ts';
import type { ScanOptions } from '../model/scan-options.ts';
import type { ScanResult } from '../model/scan-result.ts';
import type { Snapshot } from '../model/snapshot.ts';
import { customModels } from './custom-models.ts';
import { discover, MAX_FILE_BYTES } from './discover.ts';
import { report } from './findings.ts';
import { lowerAll } from './lower-all.ts';
import { ignoresIn, type LoweredFile } from './lower-file.ts';
import { type Places, placesIn } from './places.ts';
import { indexRoutes } from './routes.ts';
import { readTemplate } from './templates/read-template.ts';
import { isTemplate } from './templates/registry.ts';
import { templateBindings, withTemplates } from './templates/scan-templates.ts';

const PAUSE_EVERY_MS = 50;

/** Lets signals and progress through during a long computation. */
function pauser({ signal }: ScanOptions): () => Promise<void> | undefined {
  let last = performance.now();
  return () => {
    if (performance.now() - last < PAUSE_EVERY_MS) return undefined;
    last = performance.now();
    return setImmediate(undefined, { signal });
  };
}

async function solveLanguage(
  language: Language,
  modules: Map<string, Ir.Module>,
  snapshot: Snapshot,
  options: ScanOptions,
  watched: readonly BindingRule[],
): Promise<Solution> {
  const wanted = snapshot.files.filter(({ path, size }) => size <= MAX_FILE_BYTES && language.manifests?.test(path));
  const [{ solve }, { semantics }, contents] = await Promise.all([
    import('../analysis/solve.ts'),
    language.loadSemantics(),
    snapshot.read(wanted.map(({ path }) => path)),
  ]);
  const manifests = new Map([...contents].map(([path, bytes]) => [path, bytes.toString()]));
  const bindings = [...(semantics.bindings ?? []), ...watched];
  return solve(
    { ...semantics, bindings },
    { modules, manifests },
    customModels(options.models ?? [], language.id),
    pauser(options),
  );
}

function gapsIn(files: ReadonlyMap<string, LoweredFile>, solutions: readonly Solution[], places: Places): NotRun[] {
  const gaps = new Map(solutions.flatMap(({ incomplete }) => [...incomplete]));
  for (const [path, { module, errors }] of files) {
    const [error] = errors;
    if (error)
      gaps.set(path, `the code at line ${places.place({ path, ...error }).line} does not parse; the rest was analysed`);
    if (!module) gaps.set(path, 'its code nests too deeply');
  }
  return [...gaps].map(([path, reason]) => ({ what: `Full analysis of ${path}`, reason, path }));
}

/** Runs the built-in scanner. */
export async function scanSnapshot(snapshot: Snapshot, options: ScanOptions = {}): Promise<ScanResult> {
  options.onProgress?.({ type: 'phase', phase: 'read' });
  const { files: discovered, leftOut, notRun } = await discover(snapshot, options.exclude ?? []);
  const files = discovered.filter(({ path }) => grammarOf(path));
  const lowered = await lowerAll(files, options);
  const templates = discovered.filter(({ path }) => isTemplate(path)).map(readTemplate);
  const watched = templateBindings(templates);

  options.onProgress?.({ type: 'phase', phase: 'analyse' });
  const solutions: Solution[] = [];
  for (const [language, own] of groupBy(files, ({ path }) => grammarOf(path)?.language)) {
    const modules = own.flatMap(({ path }): [string, Ir.Module][] => {
      const module = lowered.get(path)?.module;
      return module ? [[path, module]] : [];
    });
    solutions.push(await solveLanguage(language, new Map(modules), snapshot, options, watched));
  }

  const places = placesIn(discovered);
  const commented = new Map(lowered);
  for (const { path, comments } of templates) {
    const code = lowered.get(path) ?? { errors: [], ignores: [] };
    commented.set(path, { ...code, ignores: [...code.ignores, ...ignoresIn(places.source(path), comments)] });
  }
  const { routes, routeOf } = indexRoutes(solutions, places);
  const serving = new Set(routes.map(({ handler }) => handler.path));
  const { findings, sinks } = report(
    withTemplates(
      solutions.flatMap((solution) => solution.sinks),
      templates,
      places,
    ),
    {
      places,
      files: commented,
      routeOf,
      servesRoutes: (path) => serving.has(path),
      lowConfidence: options.lowConfidence === true,
    },
  );
  const broken = [...lowered].filter(([, { errors }]) => errors.length > 0);
  return {
    findings,
    sinks,
    routes,
    notRun: [...notRun, ...gapsIn(lowered, solutions, places)].toSorted((a, b) =>
      (a.path ?? '') < (b.path ?? '') ? -1 : 1,
    ),
    syntaxErrors: Object.fromEntries(broken.map(([path, { errors }]) => [path, errors.length])),
    leftOut,
    analysed: { files: files.length, lines: files.reduce((total, { text }) => total + text.split('\n').length - 1, 0) },
  };
}
