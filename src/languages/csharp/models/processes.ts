import { SHELL } from '../../../analysis/hazards.ts';
import { whatRuns } from '../../../analysis/library/commands.ts';
import type { LibraryCall, Models, Operand, SinkModel } from '../../../analysis/library/model.ts';
import { objectOf, receiverOf, remembered, valueAt } from '../../../analysis/library/operands.ts';
import { append, itemsOf, listOf, store } from '../../../analysis/solver/containers.ts';
import { hasRole, isStructured, NULL, stringIn, UNKNOWN, type Value } from '../../../analysis/solver/values.ts';
import { constructs, propertyOf } from './objects.ts';

const weakness = 'command-injection';
const PROCESS = 'System.Diagnostics.Process';
const INFO = 'System.Diagnostics.ProcessStartInfo';
const LIST = 'System.Collections.ObjectModel.ArgumentList';
/** These read all their arguments as one line, so any of them can start a command. */
const WINDOWS_SHELL = /(?:^|[\\/])(?:cmd|powershell|pwsh)(?:\.exe)?$/i;

/** What decides what runs, given a program and a list of its arguments. */
function script(call: LibraryCall, program: Value | undefined, words: Value | undefined): Operand | undefined {
  const at = call.args.at(-1)?.at ?? call.at;
  const items = hasRole(words, 'list') ? itemsOf(words) : [];
  const open = WINDOWS_SHELL.test(stringIn(program) ?? '') ? items.find(({ taint }) => taint) : undefined;
  // The program has a sink of its own.
  const first = program?.kind === 'constant' ? program : NULL;
  return open
    ? { value: open, at }
    : whatRuns(
        call,
        [first, ...items].map((value) => ({ value, at })),
      );
}

const takesList = (call: LibraryCall) => hasRole(valueAt(call, 1), 'list');

const PROGRAM: SinkModel = {
  weakness,
  at: ['fileName', 0],
  hazards: SHELL,
  when: (call) => !isStructured(valueAt(call, 0) ?? UNKNOWN),
  convention: { shell: 'program' },
};

/** .NET splits this string into arguments by rules of its own, which a shell's quoting does not satisfy. */
function line(position: number): SinkModel {
  return {
    weakness,
    at: ['arguments', position],
    hazards: SHELL,
    when: (call) => !takesList(call),
    convention: { shell: 'line' },
  };
}

const STARTS: SinkModel[] = [
  PROGRAM,
  line(1),
  {
    weakness,
    at: (call) => script(call, valueAt(call, 0), valueAt(call, 1)),
    when: takesList,
    convention: { shell: 'never' },
  },
];

function argumentList(call: LibraryCall): Value {
  const info = receiverOf(call);
  const list = objectOf(call, LIST, { info, words: listOf([]) });
  if (info.kind === 'thing') store(call.run, info, 'ArgumentList', list);
  return list;
}

function addedWord(call: LibraryCall): Operand | undefined {
  const words = remembered(receiverOf(call), 'words');
  const earlier = hasRole(words, 'list') ? itemsOf(words).map((word) => (word.taint ? UNKNOWN : word)) : [];
  const program = propertyOf(remembered(receiverOf(call), 'info'), 'FileName');
  return script(call, program, listOf([...earlier, valueAt(call, 0) ?? UNKNOWN]));
}

function addWord(call: LibraryCall): Value {
  const words = remembered(receiverOf(call), 'words');
  if (hasRole(words, 'list')) append(call.run, words, valueAt(call, 0) ?? UNKNOWN);
  return NULL;
}

export const processes: Models = {
  [`${PROCESS}.Start`]: { sinks: STARTS },
  [`${PROCESS}.StartInfo`]: { type: INFO },
  [INFO]: { evaluate: constructs(INFO, 'FileName'), sinks: STARTS },
  [`${INFO}.FileName=`]: { sinks: [PROGRAM] },
  [`${INFO}.Arguments=`]: { sinks: [line(0)] },
  [`${INFO}.ArgumentList`]: { getter: true, evaluate: argumentList },
  [`${LIST}.Add`]: {
    evaluate: addWord,
    sinks: [{ weakness, at: addedWord, hazards: SHELL, convention: { shell: 'never' } }],
  },
  [`${PROCESS}.StandardInput.Write{,Line}{,Async}`]: { sinks: [{ weakness, at: [0] }] },
  'System.Management.Automation.PowerShell.Create': { returns: 'System.Management.Automation.PowerShell' },
  '{System.Management.Automation.PowerShell.AddScript,Renci.SshNet.SshClient.{Run,Create}Command}': {
    sinks: [{ weakness, at: [0] }],
  },
};
