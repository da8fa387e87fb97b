package main

import (
	"log"
	"net/http"
)

func handle(w http.ResponseWriter, r *http.Request) {
	html := "<ul>"
	for _, tag := range r.URL.Query()["tag"] {
		html += "<li>" + tag + "</li>"
	}
	w.Write([]byte(html + "</ul>"))
}

func main() {
	log.Fatal(http.ListenAndServe("localhost:8080", http.HandlerFunc(handle)))
}
