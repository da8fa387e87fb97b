import type { SinkRecord } from '../../analysis/solver/sinks.ts';
import type { SourceFile } from '../discover.ts';
import type { Places } from '../places.ts';
import { isTemplate } from '../templates/registry.ts';
import { isExample, isTest, isTestCode } from '../test-code.ts';
import { escapedOnEntry } from './escaped-input.ts';

const MIN_CODE_PER_EXAMPLE = 5;

/**
 * Examples are beside the point in a library: a project that has more code than they do, and serves no route itself.
 * One that does serve routes may serve its examples too, but does not run on their settings.
 */
function roleOfExamples(files: readonly SourceFile[], serving: ReadonlySet<string>): 'idle' | 'minor' | 'main' {
  const isOwn = ({ path, text }: SourceFile) => !isExample(path) && !isTestCode(path, text, false);
  const own = files.filter(isOwn);
  const sizeOf = (some: readonly SourceFile[]) => some.reduce((total, { text }) => total + text.length, 0);
  const ratio = sizeOf(own) / sizeOf(files.filter(({ path }) => isExample(path)));
  if (ratio > 1 && !own.some(({ path }) => serving.has(path))) return 'idle';
  return ratio > MIN_CODE_PER_EXAMPLE ? 'minor' : 'main';
}

/** The parameters that JSP pages give to the pages that they include. */
function includeParameters(files: readonly SourceFile[]): Set<string> {
  const includes = files.flatMap(({ text }) => text.match(/<(c:import|jsp:include)\b[^]{0,2000}?<\/\1>/g) ?? []);
  return new Set(
    includes.flatMap((tag) => Array.from(tag.matchAll(/:param\s+name="(\w+)"/g), ([, name = '']) => name)),
  );
}

/** Tells why the file that a flaw is in makes it of little concern. `serving` has the files that serve routes. */
export function placeDoubts(files: readonly SourceFile[], serving: ReadonlySet<string>, places: Places) {
  let examples: ReturnType<typeof roleOfExamples> | undefined;
  let passed: Set<string> | undefined;
  const isEscaped = escapedOnEntry(files);
  return (record: SinkRecord): string | undefined => {
    const { fact, flow } = record;
    const { path } = fact;
    const text = places.source(path);
    const parameter = path.includes('WEB-INF/') ? /\bparam\.(\w+)/.exec(places.text(fact))?.[1] : undefined;
    if (parameter && (passed ??= includeParameters(files)).has(parameter))
      return 'The page that includes it sets this parameter.';
    const steps = fact.weakness === 'sql-injection' ? (flow ?? []).map((step) => places.text(step)) : [];
    if (isEscaped(record, steps)) return 'The program escapes this part of the request as it starts.';
    // A request's data is real wherever it is read, short of a test that sends it.
    if (flow?.length && !isTemplate(path) ? isTest(path, text) : isTestCode(path, text, serving.has(path)))
      return 'It is in test code.';
    if (!isExample(path)) return undefined;
    examples ??= roleOfExamples(files, serving);
    if (examples === 'idle') return 'It is in an example of a library.';
    return examples === 'minor' && !flow?.length ? 'It is a setting of an example.' : undefined;
  };
}
