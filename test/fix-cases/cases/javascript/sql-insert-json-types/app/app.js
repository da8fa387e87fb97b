import Database from 'better-sqlite3';
import Fastify from 'fastify';

const db = new Database('tasks.db');
const app = Fastify();

app.post('/tasks', async (request, reply) => {
  const { title, postcode, urgent = false } = request.body;
  const info = db.prepare(`INSERT INTO tasks (title, postcode, urgent) VALUES ('${title}', '${postcode}', ${urgent})`).run();
  return reply.code(201).send({ id: info.lastInsertRowid });
});

export default app;
