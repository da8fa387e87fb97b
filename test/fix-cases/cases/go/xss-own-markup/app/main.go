package main

import (
	"fmt"
	"log"
	"net/http"
)

func bold(text string) string { return "<b>" + text + "</b>" }

func handle(w http.ResponseWriter, r *http.Request) {
	fmt.Fprint(w, "<p>Results for ", bold(r.FormValue("q")), "</p>")
}

func main() {
	log.Fatal(http.ListenAndServe("localhost:8080", http.HandlerFunc(handle)))
}
