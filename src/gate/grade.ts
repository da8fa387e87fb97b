import type { Finding } from '../model/finding.ts';
import type { Check, CheckName, Gate, Grade, Ruling } from '../model/gate.ts';
import { isAtLeast } from '../model/severity.ts';

export type TestEvidence =
  { ran: false; reason: string } | { ran: true; relevant: number; newlyFailing: number; deletedOrSkipped: number };

export type MergeEvidence = { ran: false; reason: string } | { ran: true; conflicts: readonly string[] };

export interface Observations {
  rulings: readonly Pick<Ruling, 'status'>[];
  regressions: readonly Pick<Finding, 'severity'>[];
  unparsable: readonly string[];
  unanalysed: readonly string[];
  tests: TestEvidence;
  /** Absent for a fix, which is made on top of its base. */
  merge?: MergeEvidence;
  /** Checks that fail the change when they could not run. */
  required?: readonly CheckName[];
}

interface Fault {
  grade: Grade;
  check: CheckName;
  count: (seen: Observations) => number;
  /** With `#` for the count, and `[one|many]` for words that depend on it. */
  says: string;
}

const ruled =
  (...statuses: Ruling['status'][]) =>
  ({ rulings }: Observations) =>
    rulings.filter(({ status }) => statuses.includes(status)).length;

const added =
  (serious: boolean) =>
  ({ regressions }: Observations) =>
    regressions.filter(({ severity }) => isAtLeast(severity, 'medium') === serious).length;

/** Worst first. */
const FAULTS: readonly Fault[] = [
  {
    grade: 'F',
    check: 'new-findings',
    count: added(true),
    says: 'It adds # [finding|findings] of medium severity or more.',
  },
  {
    grade: 'F',
    check: 'syntax',
    count: (seen) => seen.unparsable.length,
    says: '# [file has|files have] new syntax errors.',
  },
  {
    grade: 'F',
    check: 'tests',
    count: ({ tests }) => (tests.ran ? tests.newlyFailing : 0),
    says: '# [test|tests] that passed before now [fails|fail].',
  },
  {
    grade: 'F',
    check: 'merge',
    count: ({ merge }) => (merge?.ran ? merge.conflicts.length : 0),
    says: 'It conflicts with its base in # [file|files].',
  },
  {
    grade: 'D',
    check: 'fixes',
    count: ruled('present'),
    says: '# [finding|findings] that it claims to fix [is|are] still there.',
  },
  {
    grade: 'D',
    check: 'fixes',
    count: ruled('suppressed', 'hidden'),
    says: '# [finding was|findings were] only suppressed or hidden.',
  },
  {
    grade: 'C',
    check: 'fixes',
    count: ruled('partial', 'unconfirmed'),
    says: '# [fix is|fixes are] partial or unconfirmed.',
  },
  { grade: 'C', check: 'new-findings', count: added(false), says: 'It adds # [finding|findings] of low severity.' },
  {
    grade: 'C',
    check: 'coverage',
    count: (seen) => seen.unanalysed.length,
    says: '# changed [file was|files were] not fully analysed.',
  },
  {
    grade: 'C',
    check: 'tests',
    count: ({ tests }) => (tests.ran ? tests.deletedOrSkipped : 0),
    says: '# [test was|tests were] deleted or skipped.',
  },
];

export function gradeChange(seen: Observations): Pick<Gate, 'grade' | 'bottomLine' | 'checks'> {
  const faults = FAULTS.flatMap(({ grade, check, count, says }) =>
    count(seen) > 0 ? { grade, check, sentence: phrase(says, count(seen)) } : [],
  );
  const checks = faultlessChecks(seen).map((check): Check => {
    const sentences = faults.filter((fault) => fault.check === check.name).map(({ sentence }) => sentence);
    return sentences.length > 0 ? { name: check.name, status: 'failed', detail: sentences.join(' ') } : check;
  });

  const [worst] = faults;
  const missed = checks.find(({ name, status }) => status === 'not-run' && seen.required?.includes(name));
  if (missed && worst?.grade !== 'F') {
    return { grade: 'F', bottomLine: `The required check "${missed.name}" did not run. ${missed.detail}`, checks };
  }
  if (worst) return { grade: worst.grade, bottomLine: worst.sentence, checks };

  const tested = checks.some(({ name, status }) => name === 'tests' && status === 'passed');
  const bottomLine = `${resolvedSentence(seen)} It adds no finding. ${tested ? 'The tests pass.' : 'No tests ran.'}`;
  return { grade: tested ? 'A' : 'B', bottomLine, checks };
}

function faultlessChecks(seen: Observations): Check[] {
  const passed = (name: CheckName, detail: string): Check => ({ name, status: 'passed', detail });
  const notRun = (name: CheckName, detail: string): Check => ({ name, status: 'not-run', detail });
  const { merge, tests } = seen;
  const checks = [
    passed('syntax', 'No file has new syntax errors.'),
    passed('coverage', 'No changed source file was analysed only in part.'),
    passed('fixes', resolvedSentence(seen)),
    passed('new-findings', 'It adds no finding.'),
  ];
  if (merge) checks.unshift(merge.ran ? passed('merge', 'It merges into its base.') : notRun('merge', merge.reason));
  if (tests.ran && tests.relevant > 0)
    checks.push(passed('tests', phrase('# relevant [test|tests] ran.', tests.relevant)));
  else checks.push(notRun('tests', tests.ran ? 'No test covers the change.' : tests.reason));
  return checks;
}

function resolvedSentence(seen: Observations): string {
  const confirmed = ruled('confirmed')(seen);
  const removed = ruled('removed')(seen);
  const sentences = [
    confirmed > 0 && phrase('# [fix is|fixes are] confirmed.', confirmed),
    removed > 0 && phrase('# [finding|findings] went with removed code.', removed),
  ];
  return sentences.filter(Boolean).join(' ') || 'It resolves no finding.';
}

function phrase(template: string, count: number): string {
  return template.replace('#', String(count)).replace(/\[(.*?)\|(.*?)\]/g, count === 1 ? '$1' : '$2');
}
