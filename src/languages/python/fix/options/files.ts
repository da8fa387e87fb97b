import type { CallFixer } from '../../../../edits/emitter.ts';
import { endsLine, startsLine } from '../../../../edits/layout.ts';
import { refuse } from '../../../../edits/refused.ts';
import { statementOf } from '../calls.ts';
import { useModule } from '../imports.ts';
import { argumentAt, calledName, callSibling, functionOf } from './settings.ts';

/** `mkstemp` creates the file as well as naming it, which is the same to code that goes on to overwrite it. */
export const createTemporaryFile: CallFixer = ({ draft, node, sink }) => {
  const { file } = draft;
  if (sink.api !== 'tempfile.mktemp') return undefined;
  const statement = statementOf(node);
  const target =
    node.parent?.type === 'assignment' && !node.parent.field('type') ? node.parent.field('left') : undefined;
  if (target?.start !== statement.start || !startsLine(file, statement.start) || !endsLine(file, statement.end)) {
    refuse('temporary-name-inline', 'The name is not kept in a variable. Use tempfile.NamedTemporaryFile by hand.');
  }
  const scope = functionOf(node) ?? file.root;
  const descriptor = draft.localName(['descriptor', 'fd'], scope, 'temporary file');
  draft.insert(target.start, `${descriptor}, `);
  callSibling(draft, node, 'tempfile', 'mkstemp');
  draft.insertLinesAfter(statement, `${useModule(draft, 'os', node)}.close(${descriptor})`);

  const [firstUse] = scope.findAll(
    (each) => each.start > statement.end && each.type === target.type && each.text === target.text,
  );
  const user = firstUse?.parent?.parent;
  const isOverwritten =
    user !== undefined &&
    (calledName(user) === 'save' ||
      (calledName(user) === 'open' && /^["'][wa]/.test(argumentAt(user, 1, 'mode')?.text ?? '')));
  return {
    summary: 'Create the temporary file as it is named',
    risk: isOverwritten ? undefined : 'The file now exists, empty and private, before its first use.',
  };
};
