import { SHELL } from '../../../analysis/hazards.ts';
import { flatten } from '../../../analysis/lexers/flat.ts';
import { whatRuns } from '../../../analysis/library/commands.ts';
import type { LibraryCall, Models, Operand, SinkModel } from '../../../analysis/library/model.ts';
import { remembered, valueAt } from '../../../analysis/library/operands.ts';
import { pathSink } from '../../../analysis/library/paths.ts';
import { isExpression } from '../../../analysis/library/settings/surroundings.ts';
import { withArgumentsKept } from '../../../analysis/library/single-arguments.ts';
import { exactItems, itemsOf } from '../../../analysis/solver/containers.ts';
import { alternatives, join, possibilities } from '../../../analysis/solver/join.ts';
import { unfold } from '../../../analysis/solver/readings.ts';
import { hasRole, stringIn, type Value } from '../../../analysis/solver/values.ts';

const weakness = 'command-injection';
const JOINS_ITS_ARGUMENTS = /(?:^|\\)(?:cmd|powershell|pwsh)(?:\.exe)?$/i;
const STARTS_PLAIN_PROGRAM = /^(?![^]*\b(?:(?:ba|da|z|k|a)?sh|cmd|powershell|pwsh|ssh|su)\b(?<!\.sh))\0?[\w./:\\-]+ /i;

/** An array that is passed for a parameter of variable length is that parameter. */
function unpacked(value: Value): Value {
  const [only, other] = exactItems(value) ?? [];
  return hasRole(only, 'list') && !other ? only : value;
}

function listsIn(call: LibraryCall, value: Value | undefined): Value[][] {
  const options = value ? alternatives(unpacked(value), call.run.state.known) : [];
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

/** The text that the program has itself split at blanks to make the command. */
const splitText = (call: LibraryCall) => remembered(valueAt(call, 0), 'line');

const takesList = (call: LibraryCall) => listsIn(call, valueAt(call, 0)).length > 0 && !splitText(call);

function lineOf(call: LibraryCall): Operand | undefined {
  const [first] = call.args;
  if (!first) return undefined;
  const line = splitText(call) ?? first.value;
  const kept = withArgumentsKept(line);
  const isPlain =
    kept !== line &&
    unfold(call.run, kept).readings.every((reading) => STARTS_PLAIN_PROGRAM.test(flatten(reading).text));
  return { ...first, value: isPlain ? kept : line };
}

/** One string is split at blanks and no shell reads it, so quotes protect nothing. */
function splitLine(when: SinkModel['when']): SinkModel {
  return { weakness, at: lineOf, hazards: SHELL, when, convention: { shell: 'split' }, dependsOnCall: true };
}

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

/** The items of an array that is written in the call are operands of their own, so that a fix can find them. */
function wordsOf(operands: readonly Operand[]): Operand[] {
  return operands.flatMap((operand) => {
    const { at, value } = operand;
    const items = isExpression(at) && at.op === 'collection' ? exactItems(value) : undefined;
    const entries = isExpression(at) && at.op === 'collection' ? at.entries : [];
    return (
      items?.map((item, index) => ({ value: item, at: entries[index]?.value ?? at })) ?? [
        { at, value: unpacked(value) },
      ]
    );
  });
}

function runsPosixShell(call: LibraryCall): boolean {
  const [first] = wordsOf(call.args);
  const lists = listsIn(call, first?.value);
  const programs = lists.length > 0 ? lists.map(([program]) => program) : [first?.value];
  return programs.every((program) => /(?:^|\/)(?:ba|da|z|k|a)?sh$/.test(stringIn(program) ?? ''));
}

/** Sinks for a program and its arguments. Only for a POSIX shell's script can a fix use quotes. */
function argumentSinks(count: number, applies = (_: LibraryCall) => true): SinkModel[] {
  return [true, false].map((isPosix) => ({
    weakness,
    at: (call) => command(call, wordsOf(call.args.slice(0, count))),
    when: (call) => applies(call) && runsPosixShell(call) === isPosix,
    convention: { shell: isPosix ? 'posix' : 'other' },
    dependsOnCall: true,
  }));
}

const ARGUMENTS = [
  ...argumentSinks(Number.POSITIVE_INFINITY, (call) => !splitText(call)),
  splitLine((call) => splitText(call) !== undefined),
];

export const processes: Models = {
  'java.lang.Runtime.getRuntime': { returns: 'java.lang.Runtime' },
  'java.lang.Runtime.exec': {
    sinks: [splitLine((call) => !takesList(call)), ...argumentSinks(1, takesList), ENVIRONMENT],
  },
  'java.lang.ProcessBuilder': { sinks: ARGUMENTS },
  'java.lang.ProcessBuilder.command': { returns: 'receiver', sinks: ARGUMENTS },
  'java.lang.ProcessBuilder.{directory,redirectErrorStream,inheritIO}': { returns: 'receiver' },
  'java.lang.ProcessBuilder.redirect{Input,Output,Error}': { returns: 'receiver', sinks: [pathSink(0)] },
  '{org.apache.commons.exec.CommandLine.parse,cn.hutool.core.util.RuntimeUtil.{exec,execForStr,execForLines}}': {
    sinks: [{ weakness, at: [0], hazards: SHELL }],
  },
  'org.apache.commons.exec.CommandLine': { sinks: [{ weakness, at: [0] }] },
  'com.jcraft.jsch.ChannelExec.setCommand': { sinks: [{ weakness, at: [0], convention: { shell: 'posix' } }] },
};
