import { csharp } from './csharp/index.ts';
import { go } from './go/index.ts';
import { java } from './java/index.ts';
import { javascript } from './javascript/index.ts';
import type { Language } from './language.ts';
import { php } from './php/index.ts';
import { python } from './python/index.ts';
import { ruby } from './ruby/index.ts';

export const LANGUAGES: readonly Language[] = [python, javascript, java, go, ruby, php, csharp];

export function grammarOf(path: string): { language: Language; grammar: string } | undefined {
  const ending = path.slice(path.lastIndexOf('.')).toLowerCase();
  const language = LANGUAGES.find(({ grammars }) => Object.hasOwn(grammars, ending));
  const grammar = language?.grammars[ending];
  return language && grammar ? { language, grammar } : undefined;
}

export function isSourceFile(path: string): boolean {
  return grammarOf(path) !== undefined;
}
