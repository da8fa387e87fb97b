import type { Syntax } from '../../../../analysis/syntax.ts';
import type { CallFixer, FixSite } from '../../../../edits/emitter.ts';
import { refuse } from '../../../../edits/refused.ts';
import { argumentsOf, FUNCTIONS } from '../calls.ts';
import { useFunction } from '../imports.ts';

function shared(): never {
  return refuse(
    'temp-file-shared',
    'Other code may expect the file at this path. Make a folder with `mkdtemp`, and pass its path on.',
  );
}

/** Puts a random prefix before the file's name, in the literal where that name starts. */
function prefixName({ draft }: FixSite, path: Syntax): void {
  const isJoined = /\.(?:join|resolve)$/.test(path.field('function')?.text ?? '') && argumentsOf(path).length === 2;
  let start = (isJoined ? argumentsOf(path)[1] : path) ?? shared();
  while (start.type === 'binary_expression') start = start.field('left') ?? shared();
  const folder = (isJoined ? /^['"`](?!\/)/ : /^['"`](?:(?:\/var)?\/tmp|\$\{[\w.]*tmpdir\(\)\})\//).exec(
    start.text,
  )?.[0];
  if (!folder || (start.type === 'string' && /[`$\\]/.test(start.text))) shared();
  const prefix = `\${${useFunction(draft, 'crypto', 'randomUUID')}()}-`;
  draft.replace(start, `\`${folder.slice(1)}${prefix}${start.text.slice(folder.length, -1)}\``);
}

/** Gives a function's scratch file a name that nobody can guess, and that only its owner can read. */
export const privateTemporaryFile: CallFixer = (site) => {
  const { draft, node, sink } = site;
  const given = argumentsOf(node);
  const [name] = given;
  const owner = node.enclosing(FUNCTIONS);
  const [declarator, ...others] =
    owner?.findAll((each) => each.type === 'variable_declarator' && each.field('name')?.text === name?.text) ?? [];
  if (!name || !owner || !declarator?.parent?.child('const') || others.length > 0) shared();
  prefixName(site, declarator.field('value') ?? shared());

  const last = given[sink.api.endsWith('Stream') ? 0 : 1];
  const next = last && given[given.indexOf(last) + 1];
  if (last && (!next || FUNCTIONS.has(next.type))) draft.insertItemAfter(last, '{ mode: 0o600 }');
  const isRemoved =
    owner.findAll(
      (each) =>
        /\b(?:unlink|rm)(?:Sync)?$/.test(each.field('function')?.text ?? '') &&
        argumentsOf(each)[0]?.text === name.text,
    ).length > 0;
  const nameMatters = /download|basename|attachment|exists|\block/i.test(owner.text);
  return {
    summary: 'Give the temporary file a name that cannot be guessed',
    risk:
      isRemoved && !nameMatters
        ? undefined
        : 'Other code or users that expect the file at its old path no longer find it.',
  };
};
