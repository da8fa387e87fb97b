package main

import (
	"html/template"
	"log"
	"net/http"
)

var page = template.Must(template.New("page").Parse("<p>{{.}}</p>"))

func handle(w http.ResponseWriter, r *http.Request) {
	page.Execute(w, r.FormValue("q"))
}

func main() {
	log.Fatal(http.ListenAndServe("localhost:8080", http.HandlerFunc(handle)))
}
