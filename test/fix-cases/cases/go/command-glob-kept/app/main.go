package main

import (
	"log"
	"net/http"
	"os/exec"
)

func handle(w http.ResponseWriter, r *http.Request) {
	out, err := exec.Command("sh", "-c", "ls logs/"+r.FormValue("day")+"-*.log").Output()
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
