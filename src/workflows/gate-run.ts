import type { CheckName, Gate } from '../model/gate.ts';
import type { RunContext } from '../model/progress.ts';

export interface GateRequest extends RunContext {
  dir: string;
  base: string;
  /** `HEAD` unless given. */
  head?: string;
  /** Checks that fail the change when they could not run. */
  require?: readonly CheckName[];
  /** On unless false. */
  cache?: boolean;
}

/** Grades what `head` changed since it left `base`, whoever wrote it. */
export declare function runGate(request: GateRequest): Promise<Gate>;
