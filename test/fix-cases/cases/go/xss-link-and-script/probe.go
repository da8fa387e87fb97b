package main

import (
	"net/http"

	kit "probekit"
)

func init() {
	app := http.HandlerFunc(handle)
	kit.Report([]any{kit.Get(app, "/items", "back", "/shop", "name", "Ada"), kit.Get(app, "/items", "back", "https://example.com/a")},
		kit.Get(app, "/items", "back", "javascript:go()").Has("javascript:") ||
			kit.Get(app, "/items", "name", "\");go(\"").Has("(\"\");go"))
}
