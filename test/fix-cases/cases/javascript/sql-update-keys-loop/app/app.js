import Database from 'better-sqlite3';
import express from 'express';

const db = new Database('profiles.db');
const app = express();
app.use(express.json());

app.patch('/profiles/:id', (req, res) => {
  const assignments = [];
  for (const [column, value] of Object.entries(req.body)) {
    assignments.push(`${column} = '${value}'`);
  }
  const update = db.prepare(`UPDATE profiles SET ${assignments.join(', ')} WHERE id = ? RETURNING city, motto`);
  res.json(update.get(req.params.id));
});

export default app;
