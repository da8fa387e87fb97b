package main

import (
	"log"
	"net/http"
	"os"
	"path"
)

type page struct{ body []byte }

func load(title string) (page, error) {
	body, err := os.ReadFile(path.Join("files", title))
	return page{body}, err
}

func handle(w http.ResponseWriter, r *http.Request) {
	p, err := load(r.FormValue("name"))
	if err != nil {
		http.NotFound(w, r)
		return
	}
	w.Write(p.body)
}

func main() {
	log.Fatal(http.ListenAndServe("localhost:8080", http.HandlerFunc(handle)))
}
