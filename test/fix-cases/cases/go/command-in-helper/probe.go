package main

import (
	"net/http"

	kit "probekit"
)

func init() {
	kit.Write("notes.txt", "red apple\ngreen apple\nred wine\n")
	app := http.HandlerFunc(handle)
	benign := []any{kit.Get(app, "/items", "file", "notes.txt"), kit.Get(app, "/items", "file", "none")}
	kit.Get(app, "/items", "file", "notes.txt; touch probe-marker")
	kit.Report(benign, kit.Exists(kit.Marker))
}
