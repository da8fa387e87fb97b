import type { Syntax } from '../../../../analysis/syntax.ts';
import type { Cure, FixSite } from '../../../../edits/emitter.ts';
import { refuse } from '../../../../edits/refused.ts';
import type { Hole, Splice } from '../../../../model/sink-fact.ts';
import { type Span, sameSpan } from '../../../../model/span.ts';
import { cure } from '../cures.ts';

export interface Dangerous {
  hole: Hole;
  /** The literal text before it. */
  before: string;
}

export function dangerousIn({ sink }: FixSite): Dangerous[] {
  return sink.readings.flatMap((reading) => {
    let before = '';
    return reading.flatMap((piece) => {
      const found = piece.kind === 'hole' && piece.state === 'dangerous' ? [{ hole: piece, before }] : [];
      before += piece.kind === 'literal' ? piece.text : '_';
      return found;
    });
  });
}

export function nodeAt({ draft: { file } }: FixSite, span: (Span & Partial<Splice>) | undefined): Syntax {
  const node = span && (span.path ?? file.path) === file.path ? file.root.covering(span) : undefined;
  return span && node && sameSpan(node, span)
    ? node
    : refuse('not-an-expression', 'The value is not written as an expression of its own here. Fix it by hand.');
}

/** The outermost of the brackets and casts around a node. */
export function wrapperOf(node: Syntax): Syntax {
  const wraps = /^(?:parenthesized|as|satisfies|non_null|await)_expression$/.test(node.parent?.type ?? '');
  return wraps && node.parent ? wrapperOf(node.parent) : node;
}

export function cured({ draft, sink }: FixSite, node: Syntax, how: Cure): string {
  return cure(draft, how, { node, code: node.text, converted: true, sink });
}

/** Whether reading an expression twice, or a little later, is the same as reading it once. */
export function isPlainRead({ text }: Syntax): boolean {
  return /^[\w$]+(?:\??\.[\w$]+)*$/.test(text);
}

/** The expression that an argument is: itself, or the value of a variable that nothing else uses. */
export function writtenAs(argument: Syntax, scope: Syntax): Syntax {
  if (argument.type !== 'identifier') return argument;
  const others = scope.findAll(
    (node) =>
      node !== argument &&
      node.type.endsWith('identifier') &&
      node.type !== 'property_identifier' &&
      node.text === argument.text,
  );
  const [declared] = others;
  return (others.length === 1 && declared?.role === 'name' ? declared.parent?.field('value') : undefined) ?? argument;
}

/** The name by which a call is made, if it is a method's. Renaming it then needs no import. */
export function methodName(call: Syntax): Syntax {
  return (
    call.field('function')?.field('property') ??
    refuse('imported-by-name', 'The function is imported by name, and others may use it. Change the call by hand.')
  );
}
