package main

import (
	"github.com/jmoiron/sqlx"
	kit "probekit"
)

func init() {
	db := kit.DB(`CREATE TABLE items(id INTEGER PRIMARY KEY, name TEXT, kind TEXT, price INTEGER, hidden INTEGER);
		INSERT INTO items VALUES (1, 'bolt', 'metal', 5, 0), (2, 'nut', 'metal', 2, 0), (3, 'plank', 'wood', 9, 0), (4, 'probe-marker', 'secret', 1, 1)`)
	app := search(&store{sqlx.NewDb(db, "sqlite"+"3")})
	post := func(kind string) kit.Reply { return kit.PostJSON(app, "/", map[string]any{"kind": kind, "max": 4}) }
	kit.Report([]any{post("metal"), post("wood")},
		post("x' OR '1'='1").Has(kit.Marker))
}
