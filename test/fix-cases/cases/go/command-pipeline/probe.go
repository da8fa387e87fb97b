package main

import (
	"net/http"

	kit "probekit"
)

func init() {
	kit.Write("notes.txt", "red apple\ngreen apple\nred wine\n")
	app := http.HandlerFunc(handle)
	benign := []any{kit.Get(app, "/items", "q", "red"), kit.Get(app, "/items", "q", "green apple")}
	kit.Get(app, "/items", "q", "$(touch probe-marker)")
	kit.Get(app, "/items", "q", "'$(touch probe-marker)'")
	kit.Report(benign, kit.Exists(kit.Marker))
}
