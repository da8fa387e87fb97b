package main

import (
	"encoding/json"
	"log"
	"net/http"

	"github.com/jmoiron/sqlx"
	_ "github.com/mattn/go-sqlite3"
)

type Finder interface {
	Find(filter Filter) ([]string, error)
}

type Filter struct {
	Kind string `json:"kind"`
	Max  int    `json:"max"`
}

func search(finder Finder) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		var filter Filter
		if json.NewDecoder(r.Body).Decode(&filter) != nil {
			http.Error(w, "bad filter", http.StatusBadRequest)
			return
		}
		names, err := finder.Find(filter)
		if err != nil {
			http.Error(w, "try again later", http.StatusInternalServerError)
			return
		}
		json.NewEncoder(w).Encode(names)
	}
}

func main() {
	log.Fatal(http.ListenAndServe("localhost:8080", search(&store{sqlx.MustOpen("sqlite3", "app.db")})))
}
