import Database from 'better-sqlite3';
import Fastify from 'fastify';
import { VisitRepository } from './visit-repository';

const visits = new VisitRepository(new Database('clinic.db'));
const app = Fastify();

app.get<{ Params: { ward: string }; Querystring: { doctor: string } }>('/wards/:ward/visits', async (request) => {
  return visits.byDoctor(request.params.ward, request.query.doctor);
});

export default app;
