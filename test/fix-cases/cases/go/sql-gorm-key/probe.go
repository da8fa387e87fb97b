package main

import (
	"gorm.io/driver/sqlite"
	"gorm.io/gorm"
	kit "probekit"
)

func init() {
	db := kit.DB(`CREATE TABLE items(id INTEGER PRIMARY KEY, name TEXT, kind TEXT, price INTEGER, hidden INTEGER);
		INSERT INTO items VALUES (1, 'bolt', 'metal', 5, 0), (2, 'nut', 'metal', 2, 0), (3, 'plank', 'wood', 9, 0), (4, 'probe-marker', 'secret', 1, 1)`)
	orm, _ := gorm.Open(sqlite.Dialector{Conn: db}, &gorm.Config{})
	app := newRouter(orm)
	kit.Report([]any{kit.Get(app, "/items", "id", "2"), kit.Get(app, "/items", "id", "4")},
		kit.Get(app, "/items", "id", "0) OR (id = 4").Has(kit.Marker))
}
