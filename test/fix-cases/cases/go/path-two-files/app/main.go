package main

import (
	"log"
	"net/http"
	"os"
)

func handle(w http.ResponseWriter, r *http.Request) {
	if r.FormValue("size") != "" {
		size(w, r)
		return
	}
	if out, err := os.ReadFile("files/" + r.FormValue("name")); err == nil {
		w.Write(out)
	}
}

func main() {
	log.Fatal(http.ListenAndServe("localhost:8080", http.HandlerFunc(handle)))
}
