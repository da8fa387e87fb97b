import { SHELL } from '../../../analysis/hazards.ts';
import { whatRuns } from '../../../analysis/library/commands.ts';
import type { LibraryCall, Models, Operand, SinkModel } from '../../../analysis/library/model.ts';
import { valueAt } from '../../../analysis/library/operands.ts';
import { pathSink } from '../../../analysis/library/paths.ts';
import { itemsOf } from '../../../analysis/solver/containers.ts';
import { alternatives, join, possibilities } from '../../../analysis/solver/join.ts';
import { hasRole, stringIn, type Value } from '../../../analysis/solver/values.ts';

const weakness = 'command-injection';
const JOINS_ITS_ARGUMENTS = /(?:^|\\)(?:cmd|powershell|pwsh)(?:\.exe)?$/i;

function listsIn(call: LibraryCall, value: Value | undefined): Value[][] {
  const options = value ? alternatives(value, call.run.state.known) : [];
  return options.filter((option) => hasRole(option, 'list')).map(itemsOf);
}

/** Windows' shells read all their arguments as one line, so any of them can start a command. */
function command(call: LibraryCall, operands: readonly Operand[]): Operand | undefined {
  const script = whatRuns(call, operands);
  const [first] = operands;
  if (!first || script?.value.taint) return script;
  const lists = listsIn(call, first.value);
  const later = (lists.length > 0 ? lists : [operands.map(({ value }) => value)]).flatMap(([program, ...rest]) => {
    const names = program ? (possibilities(program) ?? []) : [];
    return names.some((name) => JOINS_ITS_ARGUMENTS.test(stringIn(name) ?? ''))
      ? rest.filter(({ taint }) => taint)
      : [];
  });
  return later.length > 0 ? { value: join(later), at: first.at } : script;
}

const takesList = (call: LibraryCall) => listsIn(call, valueAt(call, 0)).length > 0;

/** Whoever chooses a variable's name can set `LD_PRELOAD` or `PATH`. A value after a fixed name is only data. */
const ENVIRONMENT: SinkModel = {
  weakness,
  hazards: SHELL,
  at(call) {
    const isNamed = (entry: Value) => entry.kind === 'text' && stringIn(entry.parts[0])?.includes('=') === true;
    const open = listsIn(call, valueAt(call, 1))
      .flat()
      .filter((entry) => entry.taint && !isNamed(entry));
    return open.length > 0 ? { value: join(open), at: call.args[1]?.at ?? call.at } : undefined;
  },
};

const ARGUMENTS: SinkModel = { weakness, at: (call) => command(call, call.args), convention: { shell: 'never' } };

export const processes: Models = {
  'java.lang.Runtime.getRuntime': { returns: 'java.lang.Runtime' },
  'java.lang.Runtime.exec': {
    sinks: [
      // One string is split at blanks and no shell reads it, so quotes protect nothing.
      { weakness, at: [0], hazards: SHELL, when: (call) => !takesList(call), convention: { shell: 'split' } },
      { ...ARGUMENTS, at: (call) => command(call, call.args.slice(0, 1)), when: takesList },
      ENVIRONMENT,
    ],
  },
  'java.lang.ProcessBuilder': { sinks: [ARGUMENTS] },
  'java.lang.ProcessBuilder.command': { returns: 'receiver', sinks: [ARGUMENTS] },
  'java.lang.ProcessBuilder.{directory,redirectErrorStream,inheritIO}': { returns: 'receiver' },
  'java.lang.ProcessBuilder.redirect{Input,Output,Error}': { returns: 'receiver', sinks: [pathSink(0)] },
  'org.apache.commons.exec.CommandLine.parse': { sinks: [{ weakness, at: [0], hazards: SHELL }] },
  'org.apache.commons.exec.CommandLine': { sinks: [{ weakness, at: [0] }] },
  'com.jcraft.jsch.ChannelExec.setCommand': { sinks: [{ weakness, at: [0] }] },
};
