package main

import (
	"net/http"

	kit "probekit"
)

func init() {
	app := http.HandlerFunc(handle)
	kit.Report([]any{kit.Get(app, "/items", "tag", "go", "tag", "Zo\u00eb")}, kit.Get(app, "/items", "tag", "<img src=x>").Has("<img"))
}
