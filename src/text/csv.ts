import Papa from 'papaparse';
import { inert } from './terminal.ts';

/** Some spreadsheets skip leading spaces, and some read the full-width signs too. */
const FORMULA = /^\s*[=+\-@＝＋－＠]/;

/** RFC 4180. A cell that a spreadsheet would run gets a leading apostrophe. */
export function toCsv(rows: readonly (readonly (string | number | boolean | undefined)[])[]): string {
  const cells = rows.map((row) => row.map((cell) => (typeof cell === 'string' ? inert(cell) : cell)));
  return `${Papa.unparse(cells, { escapeFormulae: FORMULA })}\r\n`;
}
