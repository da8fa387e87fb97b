package main

import (
	"net/http"

	kit "probekit"
)

func init() {
	kit.Write("files/a b.txt", "A")
	kit.Write("files/sub/é.txt", "B")
	kit.Write("files/..c", "C")
	kit.Write("files-private/x", kit.Marker)
	app := http.HandlerFunc(handle)
	kit.Report([]any{kit.Get(app, "/items", "name", "a b.txt"), kit.Get(app, "/items", "name", "sub/\u00e9.txt"), kit.Get(app, "/items", "name", "..c"), kit.Get(app, "/items", "name", "none")},
		kit.Get(app, "/items", "name", "../files-private/x").Has(kit.Marker) ||
			kit.Get(app, "/items", "name", "sub/../../files-private/x").Has(kit.Marker))
}
