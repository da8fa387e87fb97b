import type { FlowStep } from '../../model/finding.ts';
import { clip, displayWidth, inert } from '../../text/terminal.ts';
import type { Screen, Style } from './screen.ts';

const MARKS: Record<FlowStep['role'], { style: Style; rule: string }> = {
  source: { style: 'yellow', rule: '─' },
  step: { style: 'reset', rule: '' },
  sink: { style: 'red', rule: '^' },
};

const BOTH_ENDS = 'source and sink';

/** A longer flow shows this many lines from each end. */
const LINES_AT_EACH_END = 3;

/** A flow from source to sink, one line of code for each step. `path` is the file that the reader has in mind. */
export function codeFrame(screen: Screen, flow: readonly FlowStep[], path: string | undefined): string[] {
  const rows = rowsOf(flow);
  const digits = Math.max(...flow.map(({ line }) => String(line).length));
  const gutter = (label: string | number, bar = '│') =>
    screen.paint('dim', `  ${String(label).padStart(digits)} ${bar} `);
  const room = screen.width - digits - '   │ '.length;
  const hidden = Math.max(rows.length - 2 * LINES_AT_EACH_END, 0);
  if (hidden > 1) rows.splice(LINES_AT_EACH_END, hidden);

  const lines: string[] = [];
  let shownPath = path;
  for (const [index, { main, source }] of rows.entries()) {
    if (hidden > 1 && index === LINES_AT_EACH_END)
      lines.push(gutter('', '┆') + screen.paint('dim', `${hidden} more steps`));
    if (main.path !== shownPath)
      lines.push(gutter('', index === 0 ? '╭' : '├') + screen.paint('dim', inert(main.path)));
    shownPath = main.path;

    const [before, marked, after] = fit(main, room);
    const { style, rule } = MARKS[main.role];
    lines.push(gutter(main.line) + before + (rule ? screen.paint(style, marked) : marked) + after);
    if (!rule) continue;
    const label = flow.length === 1 ? '' : source ? BOTH_ENDS : main.role;
    const offset = displayWidth(before);
    const length = Math.max(Math.min(displayWidth(marked), room - offset - label.length - 1), 1);
    lines.push(gutter('') + ' '.repeat(offset) + screen.paint(style, `${rule.repeat(length)} ${label}`.trimEnd()));
  }
  return lines;
}

interface Row {
  /** The step that is marked. */
  main: FlowStep;
  /** The line of the sink holds the source too. */
  source: boolean;
}

/** Steps that follow each other on one line share a row. */
function rowsOf(flow: readonly FlowStep[]): Row[] {
  const rows: Row[] = [];
  for (const step of flow) {
    const last = rows.at(-1);
    if (last?.main.path !== step.path || last.main.line !== step.line) rows.push({ main: step, source: false });
    else if (step.role === 'sink') Object.assign(last, { main: step, source: last.main.role === 'source' });
  }
  return rows;
}

/** The line without its indentation, in three parts, cut so that the start of the marked part stays in sight. */
function fit({ code, line, column, endLine, endColumn }: FlowStep, room: number): [string, string, string] {
  const end = endLine === line ? endColumn - 1 : code.length;
  const before = inert(code.slice(0, column - 1).trimStart());
  const marked = inert(code.trimEnd().slice(column - 1, end));
  const after = inert(code.trimEnd().slice(end));

  const needed = Math.max(displayWidth(marked + after), `^ ${BOTH_ENDS}`.length);
  const lead = clip(before, Math.max(room - needed, Math.floor(room / 3)), 'start');
  const rest = clip(marked + after, room - displayWidth(lead));
  return [lead, rest.slice(0, marked.length), rest.slice(marked.length)];
}
