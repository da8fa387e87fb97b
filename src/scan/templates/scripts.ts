import type { SourceFile } from '../discover.ts';
import type { Template } from './read-template.ts';

const SCRIPT = /(<script\b[^>]{0,500}>)([^]*?)(?:<\/script|$)/gi;
const OTHER_CONTENT = /\btype\s*=\s*["']?(?!module|(?:text|application)\/javascript)\w/i;
/** Most pages' scripts do nothing that the analysis has a model for, and are not worth parsing. */
const WORTH_READING = /innerHTML|outerHTML|AdjacentHTML|document\.write|\.html\(|\beval\(|location\.(?:search|hash)/;

const blank = (text: string) => text.replace(/./g, ' ');

/** A page's inline scripts as a source file: the same offsets, with everything else blanked. */
export function scriptsOf({ path, text, outputs }: Template): SourceFile | undefined {
  let code = '';
  for (const { 1: tag = '', 2: body = '', index } of text.matchAll(SCRIPT)) {
    if (!OTHER_CONTENT.test(tag)) code += `${blank(text.slice(code.length, index + tag.length - 1))};${body}`;
  }
  if (!WORTH_READING.test(code)) return undefined;
  // What the server prints into a script reads as a name there.
  let script = '';
  for (const { start, end, language } of outputs) {
    const isInScript = start >= script.length && code.slice(start, end).trim() !== '';
    if (isInScript && language.id !== 'jsp') script += code.slice(script.length, start) + '_'.padEnd(end - start);
  }
  return { path: `${path}.ts`, text: script + code.slice(script.length) };
}
