package main

import (
	"log"
	"net/http"

	"github.com/gorilla/mux"
)

func newRouter() *mux.Router {
	router := mux.NewRouter()
	router.HandleFunc("/login", func(w http.ResponseWriter, req *http.Request) {
		url := req.FormValue("next")
		if url == "" {
			url = "/home"
		}
		http.Redirect(w, req, url, http.StatusSeeOther)
	}).Methods("GET")
	return router
}

func main() {
	log.Fatal(http.ListenAndServe("localhost:8080", newRouter()))
}
