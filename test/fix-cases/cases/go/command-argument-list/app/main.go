package main

import (
	"log"
	"net/http"
	"os/exec"
)

func handle(w http.ResponseWriter, r *http.Request) {
	out, err := exec.Command("grep", "-c", "--", r.FormValue("q"), "notes.txt").Output()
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
