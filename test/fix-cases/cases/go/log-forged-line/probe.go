package main

import (
	"bytes"
	"log"
	"net/http"
	"strings"

	kit "probekit"
)

func init() {
	var out bytes.Buffer
	log.SetOutput(&out)
	log.SetFlags(0)
	app := http.HandlerFunc(handle)
	kit.Get(app, "/items", "user", "Zo\u00eb K")
	benign := []any{out.String()}
	kit.Get(app, "/items", "user", "x\nlogin ok")
	kit.Report(benign, strings.Contains(out.String(), "\nlogin ok"))
}
