import { execSync } from 'child_process';
import Fastify from 'fastify';

const app = Fastify();

app.post('/factors', async (request) => {
  const { numbers } = request.body;
  const output = execSync('factor ' + numbers.join(' '));
  return output.toString().trim().split('\n');
});

export default app;
