import { CRYPTO_WEAKNESSES } from './catalogue-crypto.ts';
import type { Weakness } from './catalogue-entry.ts';
import { EXPOSURE_WEAKNESSES } from './catalogue-exposure.ts';
import { INJECTION_WEAKNESSES } from './catalogue-injection.ts';
import type { WeaknessId } from './weakness-id.ts';

export const WEAKNESSES: Readonly<Record<WeaknessId, Weakness>> = {
  ...INJECTION_WEAKNESSES,
  ...EXPOSURE_WEAKNESSES,
  ...CRYPTO_WEAKNESSES,
};

export function isWeaknessId(ruleId: string): ruleId is WeaknessId {
  return Object.hasOwn(WEAKNESSES, ruleId);
}

/** The entry for a finding of any tool: by its rule, else by its first CWE that the catalogue knows. */
export function weaknessIdOf({ ruleId, cwes }: { ruleId: string; cwes: readonly number[] }): WeaknessId | undefined {
  if (isWeaknessId(ruleId)) return ruleId;
  const ids = Object.keys(WEAKNESSES).filter(isWeaknessId);
  for (const cwe of cwes) {
    const match =
      ids.find((id) => WEAKNESSES[id].cwes[0] === cwe) ?? ids.find((id) => WEAKNESSES[id].cwes.includes(cwe));
    if (match) return match;
  }
  return undefined;
}
