import { seal } from '../model/record-chain.ts';
import { type Project, type TriagePlan, triagePlanSchema } from '../model/triage-plan.ts';
import { publish } from '../store/board.ts';
import type { Store } from '../store/store.ts';
import { type TriageInput, triage } from '../triage/triage.ts';

export type Collected = Omit<TriageInput, 'earlierItems'> & Pick<TriagePlan, 'notRun' | 'coverage'>;

/** Scores and groups what was collected, and makes it the project's board. */
export function publishTriage(store: Store, project: Project, collected: Collected): Promise<TriagePlan> {
  const { notRun, coverage } = collected;
  return publish(store, project, (earlierItems) => {
    const { findings, fixItems } = triage({ ...collected, earlierItems });
    const plan = seal(triagePlanSchema, { project, findings, fixItems, notRun, coverage, reports: [] });
    return { plan, items: fixItems };
  });
}
