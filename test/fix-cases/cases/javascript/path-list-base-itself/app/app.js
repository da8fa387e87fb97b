import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import Koa from 'koa';

const SHARE = join(process.cwd(), 'share');
const app = new Koa();

app.use((ctx) => {
  const folder = join(SHARE, ctx.query.dir ?? '');
  ctx.body = readdirSync(folder).sort();
});

export default app;
