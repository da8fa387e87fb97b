package main

import (
	"net/http"

	kit "probekit"
)

func init() {
	kit.Write("logs/mon-a.log", "")
	kit.Write("logs/mon-b.log", "")
	app := http.HandlerFunc(handle)
	benign := []any{kit.Get(app, "/items", "day", "mon")}
	kit.Get(app, "/items", "day", "x; touch probe-marker; ls ")
	kit.Report(benign, kit.Exists(kit.Marker))
}
