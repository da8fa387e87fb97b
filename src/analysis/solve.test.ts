import { expect, test } from 'vitest';
import { semantics } from '../languages/python/semantics.ts';
import { lowerFile } from '../scan/lower-file.ts';
import { solve } from './solve.ts';

test('a fault in one function is reported, and costs no other', async () => {
  const files = {
    'a.py':
      'import os, faulty\nfrom flask import request\ndef first():\n  faulty.call()\ndef second():\n  os.system(request.args["a"])\n',
    'b.py': 'import os\nfrom flask import request\ndef third():\n  os.system(request.args["b"])\n',
  };
  const modules = new Map();
  for (const [path, text] of Object.entries(files)) modules.set(path, (await lowerFile({ path, text })).module);
  const faulty = {
    'faulty.call': {
      evaluate() {
        throw new TypeError('a bug');
      },
    },
  };

  const { sinks, incomplete } = await solve(semantics, { modules, manifests: new Map() }, [faulty], () => undefined);
  expect(sinks.filter(({ fact }) => fact.dangerous).map(({ fact }) => fact.symbol)).toEqual(['second', 'third']);
  expect([...incomplete]).toEqual([['a.py', 'Caulk failed on one of its functions (TypeError: a bug)']]);
});
