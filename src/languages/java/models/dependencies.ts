import type { SqlConvention } from '../../../analysis/library/sql.ts';
import type { Program } from '../../../analysis/semantics.ts';
import { withoutComments } from './web-xml.ts';

// What a project's Maven and Gradle files say about the libraries that it runs with.

const BUILD_FILE = /(?:^|\/)(?:pom\.xml|build\.gradle(?:\.kts)?)$/;
const DRIVERS: readonly [artifact: RegExp, dialect: SqlConvention['dialect']][] = [
  [/^(?:mysql-connector|mariadb-java)/, 'mysql'],
  [/^postgresql$/, 'postgres'],
  [/^(?:h2|hsqldb|derby\w*|sqlite-jdbc|ojdbc\d+|mssql-jdbc|jtds)$/, 'standard'],
];

type Versions = Map<string, string>;

function inMaven(xml: string): [string, string][] {
  const textOf = (part: string, element: string) => part.split(`<${element}>`, 2)[1]?.split('<', 1)[0]?.trim() ?? '';
  const parts = withoutComments(xml)
    .split('<dependency>')
    .slice(1)
    .map((rest) => rest.split('</dependency>', 1)[0] ?? '');
  return parts
    .filter((part) => textOf(part, 'scope') !== 'test')
    .map((part) => [
      textOf(part, 'artifactId'),
      textOf(part, 'version').replace(/^\$\{(.*)\}$/, (_, name: string) => textOf(xml, name)),
    ]);
}

function inGradle(script: string): [string, string][] {
  const found = script.matchAll(/^[ \t]*(?!test)\w+[ (]+["'][\w.-]+:([\w.-]+)(?::([\w.-]+))?["']/gm);
  return Array.from(found, ([, artifact = '', version = '']) => [artifact, version]);
}

const versionsByProgram = new WeakMap<Program, Versions>();

/** Each artifact that is not for tests alone, with its version if that is written out. */
export function dependenciesOf(program: Program): Versions {
  const known = versionsByProgram.get(program);
  if (known) return known;
  const builds = [...program.manifests].filter(([path]) => BUILD_FILE.test(path));
  const versions = new Map(builds.flatMap(([path, text]) => (path.endsWith('.xml') ? inMaven(text) : inGradle(text))));
  versionsByProgram.set(program, versions);
  return versions;
}

/** With several drivers, the one that asks most of a fix. MySQL's backslashes rule out quoting, so it comes first. */
export function dialectOf(program: Program): SqlConvention['dialect'] {
  const artifacts = [...dependenciesOf(program).keys()];
  return DRIVERS.find(([driver]) => artifacts.some((artifact) => driver.test(artifact)))?.[1];
}
