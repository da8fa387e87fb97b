import { Command, InvalidArgumentError, Option } from 'commander';
import { SEVERITIES } from '../model/severity.ts';
import { SCAN_FORMATS } from './formats/registry.ts';
import type { FixCommandOptions, GateCommandOptions, ScanCommandOptions, TriageCommandOptions } from './options.ts';
import { VERSION } from './version.ts';

const LOW_CONFIDENCE = ['--low-confidence', 'also report sinks for which no source is known'] as const;

/** Only names and help live here. A command's code is loaded when it runs. */
export function buildProgram(): Command {
  const program = new Command('caulk')
    .description('Finds security weaknesses, fixes them and proves each fix. No key or network needed.')
    .version(VERSION)
    .exitOverride()
    .configureOutput({ outputError: () => {} })
    .addHelpText('after', '\nStart in your repository with:\n  caulk fix');

  addCommand(program, 'fix', 'fix what can be fixed safely, check each fix and commit to a new branch')
    .addOption(new Option('--dry-run', 'print the diff and change nothing').conflicts('write'))
    .option('--write', 'edit the files in place, also outside git')
    .addOption(new Option('--all', 'take every fixable item').conflicts(['limit', 'only']))
    .option('--limit <n>', 'take the n highest fixable items (default: 10)', positiveInteger)
    .option('--only <id|rule|path>', 'take only the fixes that match (repeatable)', collect)
    .option('--include-review', "also take the fixes that need a person's judgement")
    .option('--no-tests', "never run the project's tests")
    .option(...LOW_CONFIDENCE)
    .action(async (dir: string, options: FixCommandOptions) => (await import('./commands/fix.ts')).fix(dir, options));

  addCommand(program, 'scan', 'find weaknesses in code', Object.keys(SCAN_FORMATS))
    .addOption(new Option('--fail-on <severity>', 'exit with 1 on a finding this severe or worse').choices(SEVERITIES))
    .option('--since <ref>', 'report only what was added since the folder left this branch or commit')
    .option(...LOW_CONFIDENCE)
    .action(async (dir: string, options: ScanCommandOptions) =>
      (await import('./commands/scan.ts')).scan(dir, options),
    );

  addCommand(program, 'triage', 'rank and group the findings, and save the board and the fix list')
    .option(...LOW_CONFIDENCE)
    .action(async (dir: string, options: TriageCommandOptions) =>
      (await import('./commands/triage.ts')).triage(dir, options),
    );

  addCommand(program, 'gate', 'grade a change from A to F, whoever wrote it')
    .requiredOption('--base <ref>', 'the branch or commit that the change is for')
    .option('--head <ref>', 'the change (default: HEAD)')
    .option('--require <check>', 'fail when this check could not run (repeatable)', collect)
    .action(async (dir: string, options: GateCommandOptions) =>
      (await import('./commands/gate.ts')).gate(dir, options),
    );

  return program;
}

function addCommand(program: Command, name: string, description: string, formats = ['json']): Command {
  const format = new Option('--format <format>', 'how to print the result').choices(['table', ...formats]);
  return program
    .command(name)
    .description(description)
    .argument('[dir]', 'the folder to work on', '.')
    .addOption(format.default('table'))
    .option('--output <file>', 'write the result to a file')
    .option('--no-cache', 'neither read nor write the analysis cache');
}

function positiveInteger(text: string): number {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError('It must be a whole number from 1.');
  return Number(text);
}

function collect(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}
