import Fastify from 'fastify';
import { Shelf } from './shelf';

const shelf = new Shelf('var/uploads');
const app = Fastify();

app.delete<{ Params: { key: string } }>('/uploads/:key', async (request, reply) => {
  const removed = await shelf.remove(request.params.key);
  return reply.code(removed ? 204 : 404).send();
});

export default app;
