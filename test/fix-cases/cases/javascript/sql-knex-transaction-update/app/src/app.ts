import express, { type Request, type Response } from 'express';
import knex from 'knex';

const db = knex({ client: 'better-sqlite3', connection: { filename: 'seats.db' }, useNullAsDefault: true });
const app = express().use(express.json());

interface Booking {
  guest: string;
  seat: string;
}

app.post('/shows/:show/bookings', async (req: Request<{ show: string }, unknown, Booking>, res: Response) => {
  const { guest, seat } = req.body;
  const booked = await db.transaction(async (trx) => {
    const result = await trx.raw(
      `UPDATE seats SET guest = '${guest}' WHERE guest IS NULL AND show = ? AND label = '${seat}'`,
      [req.params.show],
    );
    return result.changes > 0;
  });
  res.status(booked ? 201 : 409).json({ booked });
});

export default app;
