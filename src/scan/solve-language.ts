import { setImmediate } from 'node:timers/promises';
import type { Module } from '../analysis/ir.ts';
import type { BindingRule } from '../analysis/library/model.ts';
import type { Program } from '../analysis/semantics.ts';
import { type Solution, solve } from '../analysis/solve.ts';
import type { Language } from '../languages/language.ts';
import type { ScanOptions } from '../model/scan-options.ts';
import { customModels } from './custom-models.ts';

const PAUSE_EVERY_MS = 50;

/** Each language's last run. A fix changes the files of one language, and the rescan need not solve the others. */
const previous = new Map<Language, { modules: Module[]; settings: string; solution: Solution }>();

/** Lets signals and progress through during a long computation. */
function pauser({ signal }: ScanOptions): () => Promise<void> | undefined {
  let last = performance.now();
  return () => {
    if (performance.now() - last < PAUSE_EVERY_MS) return undefined;
    last = performance.now();
    return setImmediate(undefined, { signal });
  };
}

/** `watched` adds to the language's own rules about names. A failure costs this language's files alone. */
export async function solveLanguage(
  language: Language,
  program: Program,
  watched: readonly BindingRule[],
  options: ScanOptions,
): Promise<Solution> {
  const modules = [...program.modules.values()];
  const names = watched.map(({ name }) => name.source);
  const settings = JSON.stringify([[...program.modules.keys()], [...program.manifests], names, options.models]);
  const last = previous.get(language);
  if (last?.settings === settings && last.modules.every((module, index) => module === modules[index]))
    return last.solution;
  previous.delete(language);

  const { semantics } = await language.loadSemantics();
  const bindings = [...(semantics.bindings ?? []), ...watched];
  const models = customModels(options.models ?? [], language.id);
  try {
    const solution = await solve({ ...semantics, bindings }, program, models, pauser(options));
    previous.set(language, { modules, settings, solution });
    return solution;
  } catch (error) {
    options.signal?.throwIfAborted();
    const reason = `Caulk failed on this project's ${language.name} (${String(error)})`;
    return { sinks: [], routes: [], incomplete: new Map(Array.from(program.modules.keys(), (path) => [path, reason])) };
  }
}
