import Fastify from 'fastify';

const app = Fastify();

app.post('/preview', async (request, reply) => {
  const { formula, price, quantity } = request.body;
  const compute = new Function('price', 'quantity', `return ${formula};`);
  return reply.send({ total: compute(price, quantity) });
});

export default app;
