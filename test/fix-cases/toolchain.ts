import { join } from 'node:path';
import { needs } from '../needs.ts';

/** Skips the enclosing tests unless a language's probes can run. */
export function needsToolchain(language) {
  needs({
    name: `the toolchain of the ${language} cases`,
    probe: [process.execPath, join(import.meta.dirname, 'can-probe.mjs'), language],
    howToGet: `run test/fix-cases/launchers/${language}/setup.sh`,
  });
}
