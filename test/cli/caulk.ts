import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync } from 'node:fs';
import { text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import { makeRepository } from '../repository.ts';

const fromTop = (path: string) => fileURLToPath(new URL(`../../${path}`, import.meta.url));

/** Starts the built program, as a user would. `npm test` builds it first. */
export function startCaulk(cwd: string, args: string[], env: NodeJS.ProcessEnv = {}) {
  const { PATH, CAULK_HOME } = process.env;
  return spawn(process.execPath, [fromTop('bin/caulk.js'), ...args], { cwd, env: { PATH, CAULK_HOME, ...env } });
}

export async function caulk(cwd: string, args: string[], env?: NodeJS.ProcessEnv) {
  const child = startCaulk(cwd, args, env);
  const [stdout, stderr] = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'close')]);
  return { status: child.exitCode, stdout, stderr };
}

export async function caulkJson(cwd: string, args: string[], env?: NodeJS.ProcessEnv) {
  const { status, stdout, stderr } = await caulk(cwd, [...args, '--format', 'json'], env);
  if (status !== 0) throw new Error(`caulk exited with ${status}: ${stderr}`);
  return JSON.parse(stdout);
}

/** A repository that holds the example shop. */
export function makeBookshop() {
  const repository = makeRepository();
  cpSync(fromTop('examples/bookshop'), repository.root, { recursive: true });
  repository.commit();
  return repository;
}

const FLASK = 'import sqlite3\nfrom flask import Flask, request\n\napp = Flask(__name__)\n';

/** A Flask module with one SQL injection for each table. */
export function flawedModule(...tables: string[]): string {
  const routes = tables.map(
    (table) => `

@app.get("/${table}")
def ${table}():
    name = request.args["name"]
    db = sqlite3.connect("shop.db")
    db.execute("DELETE FROM ${table} WHERE name = '" + name + "'")
    return "ok"
`,
  );
  return FLASK + routes.join('');
}
