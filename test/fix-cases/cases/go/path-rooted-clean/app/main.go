package main

import (
	"log"
	"net/http"
	"os"
	"path"
	"path/filepath"
)

func handle(w http.ResponseWriter, r *http.Request) {
	out, err := os.ReadFile(filepath.Join("files", path.Clean("/"+r.FormValue("name"))))
	if err != nil {
		http.NotFound(w, r)
		return
	}
	w.Header().Set("Content-Type", "text/plain")
	w.Write(out)
}

func main() {
	log.Fatal(http.ListenAndServe("localhost:8080", http.HandlerFunc(handle)))
}
