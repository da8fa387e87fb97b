import { WEAKNESSES } from '../model/catalogue.ts';
import type { SinkFact, Splice } from '../model/sink-fact.ts';
import type { Site, Span } from '../model/span.ts';
import { mapSpan, survivors } from './alignment.ts';
import type { Change } from './change.ts';

/** The ways in which a call can look harmless to the scanner although nothing made it safe. */
export type LookAlike = 'constant-input' | 'decoy' | 'unknown-switch' | 'moved-secret';

/** A named boolean, or one that is reported by itself. */
const SWITCH = /(?:^|\b(\w+)['"\]]{0,2}\s*(?:=>|[=:])\s*)(true|false)\b/gi;
const COMPUTED = /^(?!(?:true|false|none|null|nil)\b)[a-z_$!]/i;
const PLAIN_LITERAL = /^b?(['"])[^'"${]+\1$/;

export function lookAlike(change: Change, base: SinkFact, head: SinkFact): LookAlike | undefined {
  if (bypassesString(change, base, head)) return standsAsOften(change, base) ? 'constant-input' : 'decoy';
  if (computesSwitch(change, base)) return 'unknown-switch';
  return keepsSecret(change, base) ? 'moved-secret' : undefined;
}

/** The call gets one fixed text, while the code that built the flawed one is as it was. */
function bypassesString(change: Change, base: SinkFact, head: SinkFact): boolean {
  const [reading, another] = head.readings;
  const isFixedText = reading && !another && reading.every(({ kind }) => kind === 'literal');
  if (!isFixedText || WEAKNESSES[base.weakness].class !== 'injection') return false;
  // A value that is passed whole, such as a query object, has no text around it to compare.
  const built = base.readings.filter((pieces) => pieces.some(({ kind }) => kind === 'literal'));
  const holes = built.flat().filter((piece) => piece.kind === 'hole' && piece.state === 'dangerous');
  const builders = holes.flatMap(({ via }) => via.map(builderOf));
  return builders.length > 0 && builders.every((site) => standsAsOften(change, site));
}

/** A heredoc's values stand after the expression that opens it. */
function builderOf({ path, end, within }: Splice): Site {
  return { path, start: within.start, end: Math.max(within.end, end) };
}

/** A setting's `true` or `false` became an expression, which may well have the same value. */
function computesSwitch({ byBasePath }: Change, sink: SinkFact): boolean {
  const file = byBasePath.get(sink.path);
  // For CORS, a list from the settings in place of `true` is the fix.
  if (!file || WEAKNESSES[sink.weakness].kind !== 'config' || sink.weakness === 'open-cors') return false;
  const isKept = (span: Span) => survivors(file.tokens, span).length > 0;
  return [...textAt(file.before, sink).matchAll(SWITCH)].some(({ 0: whole, 1: name = '', 2: word = '', index }) => {
    const start = sink.start + index;
    const value = { start: start + whole.length - word.length, end: start + whole.length };
    if (isKept(value) || (name && !isKept({ start, end: start + name.length }))) return false;
    return COMPUTED.test(textAt(file.after, mapSpan(file, file.tokens, value)).trim());
  });
}

function keepsSecret(change: Change, { weakness, path, argument }: SinkFact): boolean {
  const file = change.byBasePath.get(path);
  if (!file || !argument || !weakness.startsWith('hardcoded-')) return false;
  return PLAIN_LITERAL.test(textAt(file.before, argument)) && standsAsOften(change, { path, ...argument });
}

/** Whether a site's text is in its file as many times as before, wherever that is now. */
function standsAsOften({ byBasePath }: Change, site: Site): boolean {
  const file = byBasePath.get(site.path);
  if (!file) return true;
  const text = textAt(file.before, site);
  return file.after.split(text).length >= file.before.split(text).length;
}

function textAt(text: string, { start, end }: Span): string {
  return text.slice(start, end);
}
