import Fastify from 'fastify';

export const resetCodes = new Map();
export const app = Fastify();

app.post('/password/forgot', async (request, reply) => {
  const resetCode = Math.floor(100000 + Math.random() * 900000);
  resetCodes.set(request.body.email, resetCode);
  return reply.code(202).send();
});
