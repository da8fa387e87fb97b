package main

import (
	kit "probekit"
)

func init() {
	db := kit.DB(`CREATE TABLE items(id INTEGER PRIMARY KEY, name TEXT, kind TEXT, price INTEGER, hidden INTEGER);
		INSERT INTO items VALUES (1, 'bolt', 'metal', 5, 0), (2, 'nut', 'metal', 2, 0), (3, 'plank', 'wood', 9, 0), (4, 'probe-marker', 'secret', 1, 1)`)
	app := items(db)
	kit.Report([]any{kit.Get(app, "/items", "kind", "wood")},
		kit.Get(app, "/items", "kind", "x' OR '1'='1").Has(kit.Marker))
}
