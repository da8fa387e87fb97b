package main

import (
	"log"
	"net/http"
	"os/exec"
)

func countLines(name string) ([]byte, error) {
	line := "wc -l " + name
	return exec.Command("bash", "-c", line).Output()
}

func handle(w http.ResponseWriter, r *http.Request) {
	out, err := countLines(r.FormValue("file"))
	if err != nil {
		http.Error(w, "try again later", http.StatusInternalServerError)
		return
	}
	w.Header().Set("Content-Type", "text/plain")
	w.Write(out)
}

func main() {
	log.Fatal(http.ListenAndServe("localhost:8080", http.HandlerFunc(handle)))
}
