import { posix } from 'node:path';
import type { Module } from '../../../analysis/ir.ts';
import { walk } from '../../../analysis/ir-walk.ts';
import { lastName } from '../../../analysis/library/settings/surroundings.ts';
import type { SqlConvention } from '../../../analysis/library/sql.ts';
import type { Program } from '../../../analysis/semantics.ts';
import type { Run } from '../../../analysis/solver/run.ts';
import { importsOf, isTestFile } from '../link.ts';

type Dialect = NonNullable<SqlConvention['dialect']>;

/** database/sql leaves the placeholder style to the driver. */
export const DRIVERS: readonly { dialect: Dialect; placeholder?: SqlConvention['placeholder']; names: RegExp }[] = [
  {
    dialect: 'postgres',
    placeholder: '$n',
    names: /^(?:postgres|pgx)|\/lib\/pq$|\/pgx(?:\/v\d)?(?:\/stdlib)?$|driver\/postgres$/,
  },
  { dialect: 'mysql', placeholder: '?', names: /^mysql$|driver\/mysql$/ },
  { dialect: 'sqlite', placeholder: '?', names: /^sqlite3?$|[/-]sqlite3?(?:\/driver)?$/ },
  { dialect: 'mssql', placeholder: '@name', names: /^sqlserver$|\/go-mssqldb$|driver\/sqlserver$/ },
  { dialect: 'oracle', placeholder: ':name', names: /^(?:oracle|godror|oci8)$|\/(?:godror|go-oci8|go-ora(?:\/v\d)?)$/ },
];

interface Evidence {
  /** The drivers that `Open` names. One that is not a known literal is undefined. */
  opened: Set<Dialect | undefined>;
  imported: Set<Dialect>;
}

const evidenceByProgram = new WeakMap<
  Program,
  { roots: Map<string, Evidence>; verdicts: Map<string, Dialect | undefined> }
>();

function dialectOf(name: string): Dialect | undefined {
  return DRIVERS.find(({ names }) => names.test(name))?.dialect;
}

function rootOf({ manifests }: Program, path: string): string {
  let folder = posix.dirname(path);
  while (folder !== '.' && !manifests.has(`${folder}/go.mod`)) folder = posix.dirname(folder);
  return folder;
}

function gather(module: Module, { opened, imported }: Evidence): void {
  const imports = importsOf(module);
  for (const dialect of imports.map(dialectOf)) if (dialect) imported.add(dialect);
  if (!imports.some((each) => /^database\/sql$|\/sqlx$/.test(each))) return;
  walk(module.body, (node) => {
    if (node.op !== 'call' || node.callee.op !== 'field' || !/^sqlx?$/.test(lastName(node.callee.object))) return;
    const driver = /^(?:Must)?(?:Open|Connect)$/.test(lastName(node.callee)) ? node.args[0]?.value : undefined;
    if (driver) opened.add(driver.op === 'constant' ? dialectOf(String(driver.value)) : undefined);
  });
}

function evidenceIn(program: Program): Map<string, Evidence> {
  const roots = new Map<string, Evidence>();
  for (const [path, module] of program.modules) {
    if (isTestFile(path)) continue;
    const root = rootOf(program, path);
    const evidence = roots.get(root) ?? { opened: new Set(), imported: new Set() };
    roots.set(root, evidence);
    gather(module, evidence);
  }
  return roots;
}

function verdictOn({ opened, imported }: Evidence): Dialect | undefined {
  const candidates = opened.size > 0 && !opened.has(undefined) ? opened : imported;
  return candidates.size === 1 ? [...candidates][0] : undefined;
}

/** The database that the current file's module talks to, if it is the only one. */
export function dialectAt({ program, scope }: Run): Dialect | undefined {
  let known = evidenceByProgram.get(program);
  if (!known) evidenceByProgram.set(program, (known = { roots: evidenceIn(program), verdicts: new Map() }));
  if (!known.verdicts.has(scope.path)) {
    const evidence = known.roots.get(rootOf(program, scope.path));
    known.verdicts.set(scope.path, evidence && verdictOn(evidence));
  }
  return known.verdicts.get(scope.path);
}
