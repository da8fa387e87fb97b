import Database from "better-sqlite3";

const db = new Database("trails.db");

export const all = (sql, ...params) => db.prepare(sql).all(...params);
