import type { Node } from '../../analysis/ir.ts';
import { HOLE } from '../../analysis/lexers/flat.ts';
import { lexHtml, scriptQuote } from '../../analysis/lexers/html.ts';
import type { Syntax } from '../../analysis/syntax.ts';
import type { Span } from '../../model/span.ts';

const MAX_OPEN_LENGTH = 2000;

/** Follows what a file prints, in source order, so that each `echo` knows where in the markup it stands. */
export interface Page {
  source: string;
  /** The stretches of inline HTML that are still to come, last first. */
  inline: Span[];
  /** The tag, script or comment that the output so far ends inside. Empty between tags. */
  open: string;
}

function inlineSpan(node: Syntax): Span {
  return { start: node.child('php_end_tag')?.end ?? node.start, end: node.child('php_tag')?.start ?? node.end };
}

export function pageOf(root: Syntax): Page {
  const { source } = root;
  const later = source.includes('?>') ? root.findAll(({ type }) => type === 'text_interpolation') : [];
  const leading = { start: 0, end: root.child('php_tag')?.start ?? 0 };
  return { source, inline: [leading, ...later.map(inlineSpan)].toReversed(), open: '' };
}

function print(page: Page, text: string): void {
  const printed = page.open + text;
  const context = printed.includes('<') ? lexHtml(printed + HOLE).at(-1) : undefined;
  if (!context || context.kind === 'text') page.open = '';
  else if (context.kind === 'script') page.open = `<script>${scriptQuote(context.before)}`;
  else if (context.kind === 'style') page.open = '<style>';
  else if (context.kind === 'comment') page.open = '<!--';
  else {
    const tag = printed.slice(printed.lastIndexOf('<'));
    page.open = tag.length > MAX_OPEN_LENGTH ? '' : tag;
  }
}

/** What is open at an offset, once the inline HTML before it has been printed. */
export function openAt(page: Page, offset: number): string {
  for (let next = page.inline.at(-1); next && next.start <= offset; next = page.inline.at(-1)) {
    page.inline.pop();
    print(page, page.source.slice(next.start, next.end));
  }
  return page.open;
}

function textOf(node: Node): string {
  if (node.op === 'template') return node.parts.map(textOf).join('');
  return node.op === 'constant' ? String(node.value) : 'x';
}

export function noteEcho(page: Page, value: Node): void {
  print(page, textOf(value));
}
