const { Pool } = require('pg');

const pool = new Pool();

async function booksBy(author) {
  const { rows } = await pool.query(`SELECT title, price FROM books WHERE author = '${author}' ORDER BY title`);
  return rows;
}

module.exports = { booksBy };
