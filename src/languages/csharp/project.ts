// What a build's project files say about a source file.

const folderOf = (path: string) => path.slice(0, path.lastIndexOf('/') + 1);

const projectsByFolder = new WeakMap<ReadonlyMap<string, string>, Map<string, string>>();

/** The text of the project files that apply to a source file, nearest first. */
export function projectOf(manifests: ReadonlyMap<string, string>, path: string): string {
  const known = projectsByFolder.get(manifests) ?? new Map<string, string>();
  const project =
    known.get(folderOf(path)) ??
    [...manifests.keys()]
      .filter((each) => /\.(?:csproj|props)$/.test(each) && path.startsWith(folderOf(each)))
      .toSorted((a, b) => folderOf(b).length - folderOf(a).length)
      .map((each) => manifests.get(each))
      .join('\n');
  projectsByFolder.set(manifests, known.set(folderOf(path), project));
  return project;
}

/** Stands for .NET Core, which came between .NET Framework 4.8 and .NET 5. */
export const NET_CORE = 4.9;

/** The oldest version of .NET that a project targets: 4.52 for .NET Framework 4.5.2, 8 for .NET 8. */
export function frameworkOf(project: string): number | undefined {
  const targets = /<TargetFramework(?:s|Version)?>([^<]+)/.exec(project)?.[1]?.split(';') ?? [];
  const versions = targets.flatMap((target) => {
    // .NET Standard has Framework's APIs.
    if (/netstandard/.test(target)) return 4.61;
    if (/netcoreapp/.test(target)) return NET_CORE;
    const [, major, minor = ''] = /^\s*(?:net|v)(\d+(?=\.)|\d)([\d.]*)/.exec(target) ?? [];
    return major ? Number(`${major}.${minor.replaceAll('.', '')}`) : [];
  });
  return versions.length > 0 ? Math.min(...versions) : undefined;
}

/** The namespaces that the web SDK opens in every file, when `ImplicitUsings` is on. */
export const IMPLICIT_USINGS = [
  'System',
  ...['Collections.Generic', 'IO', 'Linq', 'Net.Http', 'Threading', 'Threading.Tasks'].map((name) => `System.${name}`),
  ...['Builder', 'Hosting', 'Http', 'Routing'].map((name) => `Microsoft.AspNetCore.${name}`),
  ...['Configuration', 'DependencyInjection', 'Hosting', 'Logging'].map((name) => `Microsoft.Extensions.${name}`),
];

export function usingsOf(project: string): string[] {
  return Array.from(project.matchAll(/<Using\s+Include="([\w.]+)"/g), (match) => match[1] ?? '');
}
