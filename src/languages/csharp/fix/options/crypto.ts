import type { CallFixer, FixSite } from '../../../../edits/emitter.ts';
import { receiverOf, valuesOf } from '../tree.ts';
import { originOf, typeOf } from '../variables.ts';

/** Makes another algorithm's object in place of this one, and changes the variable's type with it. */
function useAlgorithm({ draft, node }: FixSite, algorithm: string): boolean {
  const written = node.field('type') ?? receiverOf(node);
  const isStatic = /\.HashData/.test(node.field('function')?.text ?? '');
  if (!written || (!isStatic && valuesOf(node).length > 0) || node.child('initializer_expression')) return false;
  const name = written.text.replace(/\w+$/, algorithm);
  const declared = node.parent?.type === 'variable_declarator' ? node.parent.parent?.field('type') : undefined;
  const keepsType = /^(?:var|HashAlgorithm|SymmetricAlgorithm)$/.test(declared?.text ?? '');
  const isAssigned = node.role === 'right' && (typeOf(node.parent?.field('left')) ?? '').endsWith('Algorithm');
  if (isStatic) draft.replace(written, name);
  else if (!declared && !isAssigned && node.role !== 'expression') return false;
  else draft.replace(node, `${name}.Create()`);
  if (declared && !isStatic && !keepsType) draft.replace(declared, name);
  return true;
}

export const fixHash: CallFixer = (site) =>
  useAlgorithm(site, 'SHA256')
    ? {
        summary: 'Hash with SHA-256',
        risk: 'Digests change and grow to 32 bytes, so those that are stored or that others compute no longer match.',
      }
    : undefined;

export const fixCipher: CallFixer = (site) => {
  const mode = site.node.field('right')?.field('name');
  if (mode) {
    site.draft.replace(mode, 'CBC');
    return {
      summary: 'Encrypt in CBC mode',
      risk: 'Existing data no longer decrypts, and each message’s IV has to be kept with it.',
    };
  }
  return useAlgorithm(site, 'Aes')
    ? {
        summary: 'Encrypt with AES',
        risk: 'Existing data no longer decrypts. The key must be 16, 24 or 32 bytes long, and the IV 16.',
      }
    : undefined;
};

export const fixKeySize: CallFixer = ({ draft, sink }) => {
  const size = sink.argument && originOf(draft.file.root.covering(sink.argument));
  if (size?.type !== 'integer_literal') return undefined;
  const bits = sink.api.includes('Symmetric') ? 128 : 2048;
  draft.replace(size, String(bits));
  return {
    summary: `Use a key of ${bits} bits`,
    risk: 'Keys, signatures and encrypted data grow, and other parties must accept the size.',
  };
};
