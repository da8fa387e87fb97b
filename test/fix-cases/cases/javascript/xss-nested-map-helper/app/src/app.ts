import Fastify from 'fastify';
import { tagPage } from './views';

const app = Fastify();

app.get<{ Querystring: { tags?: string } }>('/tags', (request, reply) => {
  const tags = request.query.tags?.split(',') ?? [];
  reply.type('text/html; charset=utf-8').send(tagPage(tags));
});

export default app;
