package main

import (
	"net/http"

	kit "probekit"
)

func init() {
	app := http.HandlerFunc(handle)
	kit.Report([]any{kit.Get(app, "/items", "q", "tea")}, kit.Get(app, "/items", "q", "<img src=x>").Has("<img"))
}
