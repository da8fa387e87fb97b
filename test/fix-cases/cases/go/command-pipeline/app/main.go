package main

import (
	"fmt"
	"log"
	"net/http"
	"os/exec"
)

func handle(w http.ResponseWriter, r *http.Request) {
	line := fmt.Sprintf(`grep "%s" notes.txt | wc -l`, r.FormValue("q"))
	out, err := exec.CommandContext(r.Context(), "/bin/sh", "-c", line).Output()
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
