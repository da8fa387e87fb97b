import { HOLE } from '../../analysis/lexers/flat.ts';
import { type ShellLine, type ShellSegment, type ShellWord, segmentAt } from '../../analysis/lexers/shell.ts';
import { refuse } from '../../edits/refused.ts';
import * as programs from './programs.ts';

/** What a value is to the command that it is written into. */
export interface Role {
  word: ShellWord;
  segment: ShellSegment;
  program: string;
  /** It starts an operand, so a leading `-` would make it an option. `--` before its word would prevent that. */
  option: 'impossible' | 'end-options' | 'check';
}

export function textOfWord({ segments }: ShellWord): string {
  return segments.map(({ text }) => text).join('');
}

/** The words of the simple command that holds a word, without the targets of redirections. */
function commandAround(line: ShellLine, word: ShellWord): ShellWord[] | undefined {
  let words: ShellWord[] = [];
  for (const [index, token] of line.tokens.entries()) {
    const previous = line.tokens[index - 1];
    const isTarget = previous?.kind === 'operator' && /[<>]/.test(previous.text);
    if (token.kind === 'word' && isTarget && token === word) return undefined;
    if (token.kind === 'word' && !isTarget) words.push(token);
    if (token.kind === 'word' || /[<>]/.test(token.text)) continue;
    if (words.includes(word)) return words;
    words = [];
  }
  return words;
}

function runsInput(): never {
  return refuse(
    'command-from-input',
    'The value is the command, or code for it, so quoting cannot make it safe. Choose the command from a fixed list.',
  );
}

const nameOf = (text: string) => text.slice(text.lastIndexOf('/') + 1);

/** The role of the hole at an offset. Refuses a value that is a program or a script. */
export function roleAt(line: ShellLine, offset: number): Role {
  const found = segmentAt(line, offset);
  if (!found || line.obscure) {
    refuse(
      'command-too-complex',
      'The command has a substitution, a here-document or an open quote, so the quoting of the value is not certain. Fix it by hand.',
    );
  }
  const words = commandAround(line, found.word);
  if (!words) return { ...found, program: '', option: 'impossible' };
  const texts = words.map(textOfWord);
  const position = words.indexOf(found.word);
  const hasPrefix = programs.PREFIXES.has(nameOf(texts[0] ?? ''));
  const isPreamble = (text: string) =>
    /^\w+=/.test(text) || (hasPrefix && (programs.PREFIXES.has(nameOf(text)) || /^[-\d]/.test(text)));
  const start = texts.findIndex((text) => !isPreamble(text));
  const program = nameOf(texts[start] ?? '');
  if (position < start) return { ...found, program, option: 'impossible' };
  const before = texts.slice(start + 1, position);
  const previous = before.at(-1) ?? '';
  const isScript =
    programs.INTERPRETERS.test(program) &&
    (programs.SCRIPT_OPTION.test(previous) || before.every((text) => text.startsWith('-')) || program === 'sqlite3');
  if (
    start < 0 ||
    position === start ||
    isScript ||
    programs.RUNS_ITS_ARGUMENTS.has(program) ||
    before.some((text) => /^-(?:exec|ok)/.test(text))
  )
    runsInput();

  const startsWord =
    texts[position]?.startsWith(HOLE) &&
    found.segment === found.word.segments.find(({ text }) => text !== '') &&
    offset === found.segment.start;
  if (
    !startsWord ||
    before.includes('--') ||
    programs.takesValue(program, previous) ||
    programs.IGNORES_OPTIONS.has(program)
  ) {
    return { ...found, program, option: 'impossible' };
  }
  const canEnd =
    programs.endsOptions(program) &&
    !previous.startsWith('--') &&
    !(program === 'tar' && before.length < 2) &&
    !texts.slice(position).some((text) => text.startsWith('-'));
  return { ...found, program, option: canEnd ? 'end-options' : 'check' };
}
