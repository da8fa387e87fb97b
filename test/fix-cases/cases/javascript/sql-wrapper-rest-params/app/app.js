import Fastify from "fastify";
import { all } from "./lib/db.js";

const app = Fastify();

app.route({
	method: "GET",
	url: "/trails",
	handler: async (req) => {
		let sql = "SELECT name FROM trails WHERE open = 1";
		sql += " AND region = '" + req.query.region + "'";
		sql += " AND km BETWEEN " + (req.query.from || 0) + " AND " + (req.query.to || 100);
		sql += " ORDER BY km";
		return all(sql);
	},
});

export default app;
