import type { Finding } from '../src/model/finding.ts';

const place = (line: number, column: number, endColumn: number) => ({
  path: 'app.py',
  line,
  column,
  endLine: line,
  endColumn,
});

/** A traced SQL injection on an open route, with `changes` laid over it. */
export function makeFinding(changes: Partial<Finding> = {}): Finding {
  return {
    id: '0123456789abcdef',
    kind: 'code',
    ruleId: 'sql-injection',
    title: 'SQL injection',
    tools: ['caulk'],
    severity: 'critical',
    cwes: [89],
    advisories: [],
    suppressed: false,
    confidence: 'high',
    message: 'A request value reaches a query.',
    symbol: 'search',
    ...place(9, 5, 20),
    flow: [
      { ...place(7, 12, 32), role: 'source', code: '    city = request.args["city"]' },
      { ...place(9, 5, 20), role: 'sink', code: '    db.execute(sql)' },
    ],
    route: {
      method: 'GET',
      pattern: '/search',
      handler: { path: 'app.py', line: 6, symbol: 'search' },
      behindLogin: false,
    },
    inTestCode: false,
    ...changes,
  };
}
