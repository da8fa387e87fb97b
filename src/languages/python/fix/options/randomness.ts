import type { CallFixer } from '../../../../edits/emitter.ts';
import { oncePerFile } from '../../../../edits/source-file.ts';
import { argumentsOf } from '../calls.ts';
import { useFunction } from '../imports.ts';
import { calledName, callsIn, hasSplat, setElsewhere } from './settings.ts';

/** The functions of `secrets` that take the same one argument and give the same values. */
const DIRECT: Record<string, string> = {
  choice: 'choice',
  getrandbits: 'randbits',
  randbytes: 'token_bytes',
  randrange: 'randbelow',
};

const seedings = oncePerFile(({ root }) =>
  callsIn(root, /^(?:seed|Random)$/).filter((call) => argumentsOf(call).length > 0),
);
/** `secrets` came with Python 3.6. */
const isPython2 = oncePerFile(({ root }) => root.findAll(({ type }) => type === 'print_statement').length > 0);

export const secureRandomness: CallFixer = ({ draft, node, sink }) => {
  const { file } = draft;
  const callee = node.field('function') ?? setElsewhere();
  const method = sink.api.slice(sink.api.lastIndexOf('.') + 1);
  const [only, ...others] = argumentsOf(node);
  const isPlain = only?.type !== 'keyword_argument' && others.length === 0 && !hasSplat(node) && !isPython2(file);
  const direct = isPlain ? DIRECT[method] : undefined;
  const generator = () => useFunction(draft, isPython2(file) ? 'random' : 'secrets', 'SystemRandom');
  draft.replace(callee, direct ? useFunction(draft, 'secrets', direct) : `${generator()}().${method}`);
  const isOwnGenerator = sink.api.startsWith('random.Random.');
  const isSeeded = seedings(file).some((call) => isOwnGenerator || calledName(call) === 'seed');
  return {
    summary: 'Draw the value from the system’s secure generator',
    risk: isSeeded ? 'The file seeds its generator. Code that expects the same value again will break.' : undefined,
  };
};
