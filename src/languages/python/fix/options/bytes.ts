import type { Syntax } from '../../../../analysis/syntax.ts';
import type { Treated } from '../../../../edits/emitter.ts';
import { refuse } from '../../../../edits/refused.ts';
import type { SourceFile } from '../../../../edits/source-file.ts';
import { prefixOf } from '../../literals.ts';
import { unwrapped } from '../strings.ts';
import { definitionOf } from './settings.ts';

const GIVES_BYTES =
  /(?:\brequest\.(?:data|body|query_string)|\.(?:get_data|body)\(\)|\.(?:read|readline|encode)\([^()]*\)|b64decode\(.*\))$/s;

export function isBytesLiteral(node: Syntax): boolean {
  if (node.type === 'concatenated_string') return node.children.some(isBytesLiteral);
  return node.type === 'string' && prefixOf(node.first?.text ?? '').includes('b');
}

/** The escapers take text. Given bytes they throw, and `str` would write them as `b'…'`. */
export function refuseBytes(file: SourceFile, { node }: Treated): void {
  const { parent } = node;
  const isFormatted =
    parent?.type === 'interpolation' || parent?.field('operator')?.type === '%' || parent?.type === 'tuple';
  const operands = parent?.type === 'binary_operator' ? parent.children : [];
  const joinsBytes = operands.some(isBytesLiteral);
  const joinsText = !joinsBytes && operands.some(({ type }) => type === 'string');
  if (joinsBytes || (!isFormatted && !joinsText && GIVES_BYTES.test(definitionOf(file, unwrapped(node)).text))) {
    refuse('bytes-value', 'The value is bytes, in an encoding that is not known here. Decode it and run again.');
  }
}
