import type Database from 'better-sqlite3';

export interface Visit {
  id: number;
  reason: string;
}

export class VisitRepository {
  constructor(private readonly db: Database.Database) {}

  byDoctor(ward: string, doctor: string): Visit[] {
    const statement = this.db.prepare(`
      SELECT id, reason
        FROM visits
       WHERE ward = @ward
         AND doctor = '${doctor.trim()}'
       ORDER BY id
    `);
    return statement.all({ ward }) as Visit[];
  }
}
