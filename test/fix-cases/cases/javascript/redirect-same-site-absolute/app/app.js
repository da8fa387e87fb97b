import Fastify from 'fastify';

const app = Fastify();

app.get('/articles/:id', (request, reply) => {
  const here = `${request.protocol}://${request.host}${request.url}`;
  reply.send({ consent: `/consent?returnUrl=${encodeURIComponent(here)}` });
});

app.get('/consent', (request, reply) => {
  reply.redirect(request.query.returnUrl || '/');
});

export default app;
