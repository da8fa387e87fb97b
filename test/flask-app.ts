/** A Flask module with one route for each entry. Each body has `name` from the request and a SQLite cursor `db`. */
export function flaskApp(routes: Record<string, string | string[]>): string {
  const head = 'import os\nimport sqlite3\nfrom flask import Flask, request\n\napp = Flask(__name__)\n';
  const handlers = Object.entries(routes).map(([route, body]) => {
    const lines = [
      'name = request.args["name"]',
      'db = sqlite3.connect("shop.db").cursor()',
      body,
      'return "ok"',
    ].flat();
    return `\n\n@app.route("/${route}")\ndef ${route}():\n${lines.map((line) => `    ${line}\n`).join('')}`;
  });
  return head + handlers.join('');
}

export const flawedQuery = (table = 'users') => `db.execute("SELECT * FROM ${table} WHERE name = '" + name + "'")`;
export const safeQuery = (table = 'users') => `db.execute("SELECT * FROM ${table} WHERE name = ?", (name,))`;
