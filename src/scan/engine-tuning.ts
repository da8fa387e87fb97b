import { setFlagsFromString } from 'node:v8';

/** Below this much text, a scan ends before the optimising compiler has cost anything. */
const MIN_CHARACTERS = 200_000;

/**
 * The solver's functions call each other in a ring. Left alone, V8 copies much of that ring into each of them, and
 * spends a third of a scan's processor time on compiling code that runs no faster.
 */
export function tuneEngineFor(characters: number): void {
  if (characters >= MIN_CHARACTERS) setFlagsFromString('--max-inlined-bytecode-size=60');
}
