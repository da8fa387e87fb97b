import { exec } from 'node:child_process';
import { promisify } from 'node:util';
import Fastify from 'fastify';

const run = promisify(exec);
const app = Fastify();

app.get('/count', async () => {
  const { stdout } = await run('sort -u words.txt | wc -l');
  return { count: Number(stdout) };
});

app.get<{ Querystring: { prefix: string } }>('/words', async (request) => {
  const { stdout } = await run(`grep -i "^${request.query.prefix}" words.txt`).catch(() => ({ stdout: '' }));
  return stdout.split('\n').filter(Boolean);
});

export default app;
