import type { Syntax } from '../../../../analysis/syntax.ts';
import type { CallFixer } from '../../../../edits/emitter.ts';
import { refuse } from '../../../../edits/refused.ts';
import { argumentsOf, functionAround, methodOf } from '../tree.ts';
import { originOf, usesOf, variableOf } from '../variables.ts';

const STORED = 'Values that were stored or sent with the old one will no longer match.';

/** The literal that an argument is, or that a variable with no other use holds. */
function literalFor(argument: Syntax | undefined): Syntax {
  const variable = variableOf(argument);
  const origin = originOf(argument);
  const isShared =
    variable &&
    (usesOf(variable).length > 1 || (variable.isField && !/\bprivate\b/.test(variable.declarator.parent?.text ?? '')));
  if (origin?.type.endsWith('_literal') && !isShared) return origin;
  return refuse(
    'setting-elsewhere',
    'The choice is made elsewhere, or other code shares it. Change it where it is made.',
  );
}

export const fixHash: CallFixer = ({ draft, node, sink }) => {
  const name = node.field('name');
  const [algorithm, provider] = argumentsOf(node);
  if (methodOf(node) === 'getInstance') {
    const literal = literalFor(algorithm);
    const isSignature = sink.api.includes('Signature');
    if (provider && isSignature) return undefined;
    draft.replace(literal, isSignature ? literal.text.replace(/^"\w+?-?\d?with/i, '"SHA256with') : '"SHA-256"');
  } else if (name && !sink.api.includes('springframework')) {
    draft.replace(name, name.text.replace(/^(?:md[25]|sha1?)/, 'sha256').replace(/Md5|Sha1/, 'Sha256'));
  } else {
    return undefined;
  }
  return { summary: 'Hash with SHA-256', risk: `The hash is another, and longer. ${STORED}` };
};

function keyElsewhere(): never {
  return refuse(
    'cipher-needs-key',
    'A sound cipher needs another key, and a nonce that is kept with the data. Move to AES/GCM/NoPadding by hand.',
  );
}

/** The length of the IV that a cipher in this function is given, if it is given one. */
function ivLengths(scope: Syntax): Syntax[] {
  const specs = scope.findAll(
    (node) => node.field('type')?.text.endsWith('ParameterSpec') === true && node.type === 'object_creation_expression',
  );
  return specs.map((spec) => {
    const bytes = originOf(argumentsOf(spec)[0]);
    const length = methodOf(bytes) === 'generateSeed' ? argumentsOf(bytes)[0] : bytes?.child('dimensions_expr')?.first;
    return length?.text === '8' ? length : keyElsewhere();
  });
}

/** Only a cipher whose key is generated beside it can change with no change to other code. */
export const fixCipher: CallFixer = ({ draft, node }) => {
  const scope = functionAround(node);
  const instancesOf = (type: string) =>
    scope.findAll((call) => methodOf(call) === 'getInstance' && call.field('object')?.text.endsWith(type) === true);
  const transformation = literalFor(argumentsOf(node)[0]);
  const [generator, ...others] = instancesOf('KeyGenerator');
  const isSelfContained =
    others.length === 0 && instancesOf('Cipher').length === 1 && !/KeySpec|\.init\(\d/.test(scope.text);
  if (!generator || !isSelfContained || !/^"\w+\/(?:CBC|CTR|CFB|OFB)\/PKCS5Padding"$/i.test(transformation.text))
    keyElsewhere();
  draft.replace(transformation, transformation.text.replace(/\w+/, 'AES'));
  draft.replace(literalFor(argumentsOf(generator)[0]), '"AES"');
  for (const length of ivLengths(scope)) draft.replace(length, '16');
  return {
    summary: 'Encrypt with AES',
    risk: 'Data that the old cipher encrypted can no longer be read, and whatever decrypts it must change too.',
  };
};

export const fixKeySize: CallFixer = ({ draft, node }) => {
  const object = originOf(node.field('object'));
  const algorithm = originOf(argumentsOf(object)[0])?.text ?? '';
  const bits = /"(?:RSA|DSA|DH|Diffie)/i.test(algorithm) ? 2048 : /"(?:EC|AES|Hmac)/i.test(algorithm) ? 256 : undefined;
  if (!bits) return undefined;
  draft.replace(literalFor(argumentsOf(node)[0]), String(bits));
  return {
    summary: `Generate a key of ${bits} bits`,
    risk: 'Keys and signatures grow, and a peer or a column may not take them.',
  };
};
