import Fastify from 'fastify';

const app = Fastify();

app.get('/hello/:name', async (request) => `Hello, ${request.params.name}!`);

app.get('/signature', (request, reply) => {
  reply.send(`${request.query.name} <team@example.com>`);
});

export default app;
