import type { SinkRecord } from '../../analysis/solver/sinks.ts';
import { WEAKNESSES } from '../../model/catalogue.ts';
import type { Places } from '../places.ts';
import { isCheckedByName } from './checked-fields.ts';
import { FLOW_DOUBTS } from './flow-doubts.ts';
import { SETTING_DOUBTS } from './setting-doubts.ts';

const DOUBTS = [...FLOW_DOUBTS, ...SETTING_DOUBTS];
const MAKES_SAMPLE_DATA = /(?:^|[/_.-])(?:factories|(?:fake|test|sample|demo|dummy)[_-]?data)[/_.-]/i;
const RUN_BY_OWNER =
  /(?:^|[/_.-])(?:scripts?|tools?|bin|build|tasks?|rake|cli|cmd|commands|migrat\w+|generat\w+|install\w*|setup|upgrade|update|ci|dev|extra|docs?)[/_.-]/i;
const MAX_FLOW_LINES = 15;
const MAX_LOCAL_FLOW_LINES = 7;

function isFarFetched({ flow = [], isLocalInput, isAbridged }: SinkRecord, places: Places): boolean {
  const most = isLocalInput ? MAX_LOCAL_FLOW_LINES : MAX_FLOW_LINES;
  if (new Set(flow.map(({ path }) => path)).size <= 1) return false;
  return isAbridged || new Set(flow.map((step) => `${step.path}:${places.place(step).line}`)).size > most;
}

/** Why a flaw that the solver has seen is probably none, if there is a reason. */
export function doubtAbout(record: SinkRecord, places: Places): string | undefined {
  const { weakness, path } = record.fact;
  if (record.isDefended || isCheckedByName(record, places))
    return 'It passes a check, an escaper or a look-up that Caulk could not prove.';
  if (isFarFetched(record, places)) return 'The flow is so long that some step of it is probably wrong.';
  if (record.isLocalInput && RUN_BY_OWNER.test(path)) return 'Whoever runs this script gives it its input.';
  if (WEAKNESSES[weakness].kind === 'config' && MAKES_SAMPLE_DATA.test(path)) return 'This file makes sample data.';
  return DOUBTS.find((doubt) => doubt.weaknesses.includes(weakness) && doubt.applies(record, places))?.reason;
}
