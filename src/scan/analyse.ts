import type * as Ir from '../analysis/ir.ts';
import type { Solution } from '../analysis/solve.ts';
import type { Language } from '../languages/language.ts';
import { grammarOf } from '../languages/registry.ts';
import type { NotRun } from '../model/finding.ts';
import type { ScanOptions } from '../model/scan-options.ts';
import type { ScanResult } from '../model/scan-result.ts';
import type { Store } from './cache/sealed-store.ts';
import type { SourceFile } from './discover.ts';
import { placeDoubts } from './doubts/place-doubts.ts';
import { tuneEngineFor } from './engine-tuning.ts';
import { report } from './findings.ts';
import { importsIn } from './imports.ts';
import { lowerAll } from './lower-all.ts';
import { type LoweredFile, lowerFile } from './lower-file.ts';
import { type Places, placesIn } from './places.ts';
import { indexRoutes } from './routes.ts';
import { solveLanguage } from './solve-language.ts';
import { ignoresIn, suppressionsIn } from './suppressions.ts';
import { readTemplate, type Template } from './templates/read-template.ts';
import { isTemplate } from './templates/registry.ts';
import { templateBindings, withTemplates } from './templates/scan-templates.ts';
import { scriptletsOf } from './templates/scriptlets.ts';
import { scriptsOf } from './templates/scripts.ts';
import { withUserText } from './user-text.ts';

/** All that the analysis may read. It never sees the snapshot, so its result can be cached under these alone. */
export interface Inputs {
  files: readonly SourceFile[];
  manifests: readonly SourceFile[];
}

export type Analysis = Omit<ScanResult, 'leftOut' | 'analysed'>;

/** Each language's modules. A page's inline scripts, and its Java, each count as a module with the page's path. */
async function modulesByLanguage(lowered: ReadonlyMap<string, LoweredFile>, templates: readonly Template[]) {
  const programs = new Map<Language, Map<string, Ir.Module>>();
  const add = (path: string, language: Language | undefined, { module }: LoweredFile) => {
    if (language && module)
      programs.set(language, (programs.get(language) ?? new Map<string, Ir.Module>()).set(path, module));
  };
  for (const [path, file] of lowered) add(path, grammarOf(path)?.language, file);
  for (const template of templates) {
    for (const script of [scriptsOf(template), scriptletsOf(template)]) {
      if (script) add(template.path, grammarOf(script.path)?.language, await lowerFile(script));
    }
  }
  return programs;
}

function gapsIn(files: ReadonlyMap<string, LoweredFile>, solutions: readonly Solution[], places: Places): NotRun[] {
  const gaps = new Map(solutions.flatMap(({ incomplete }) => [...incomplete]));
  for (const [path, { gap, errors }] of files) {
    const line = errors[0] && places.place({ path, ...errors[0] }).line;
    if (gap) gaps.set(path, gap);
    else if (line && !gaps.has(path)) gaps.set(path, `the code at line ${line} does not parse; the rest was analysed`);
  }
  return [...gaps].map(([path, reason]) => ({ what: `Full analysis of ${path}`, reason, path }));
}

export async function analyse(
  { files, manifests }: Inputs,
  store: Store | undefined,
  options: ScanOptions,
): Promise<Analysis> {
  const code = files.filter(({ path }) => grammarOf(path));
  tuneEngineFor(code.reduce((total, { text }) => total + text.length, 0));
  const lowered = await lowerAll(code, store, options);
  const templates = files.filter(({ path }) => isTemplate(path)).map(readTemplate);
  const watched = templateBindings(templates);

  options.onProgress?.({ type: 'phase', phase: 'analyse' });
  const solutions: Solution[] = [];
  for (const [language, modules] of await modulesByLanguage(lowered, templates)) {
    const own = manifests.filter(({ path }) => language.manifests?.test(path));
    const program = { modules, manifests: new Map(own.map(({ path, text }) => [path, text])) };
    solutions.push(await solveLanguage(language, program, watched, options));
  }

  const places = placesIn(files);
  const templateComments = new Map(templates.map(({ path, comments }) => [path, comments]));
  const ignoresOf = (path: string) => [
    ...(lowered.get(path)?.ignores ?? []),
    ...ignoresIn(places.source(path), templateComments.get(path) ?? []),
  ];
  const { routes, routeOf } = indexRoutes(solutions, places);
  const serving = new Set(routes.map(({ handler }) => handler.path));
  const records = solutions.flatMap((solution) => solution.sinks).map((record) => withUserText(record, places));
  const reported = report(withTemplates(records, templates, places), {
    places,
    suppressionOf: suppressionsIn(ignoresOf, places),
    routeOf,
    servesRoutes: (path) => serving.has(path),
    doubtAboutPlace: placeDoubts(files, serving, places),
    lowConfidence: options.lowConfidence === true,
  });
  const broken = [...lowered].filter(([, { errors }]) => errors.length > 0);
  const syntaxErrors = Object.fromEntries(broken.map(([path, { errors }]) => [path, errors.length]));
  return { ...reported, routes, imports: importsIn(code), notRun: gapsIn(lowered, solutions, places), syntaxErrors };
}
