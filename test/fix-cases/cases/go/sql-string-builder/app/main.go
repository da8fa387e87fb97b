package main

import (
	"database/sql"
	"fmt"
	"log"
	"net/http"
	"strings"

	_ "github.com/mattn/go-sqlite3"
)

func items(db *sql.DB) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		var query strings.Builder
		query.WriteString("SELECT name FROM items WHERE hidden = 0")
		if kind := r.URL.Query().Get("kind"); kind != "" {
			query.WriteString(" AND kind = '" + kind + "'")
		}
		rows, err := db.QueryContext(r.Context(), query.String())
		if err != nil {
			http.Error(w, "try again later", http.StatusInternalServerError)
			return
		}
		writeNames(w, rows)
	}
}

func writeNames(w http.ResponseWriter, rows *sql.Rows) {
	defer rows.Close()
	w.Header().Set("Content-Type", "text/plain")
	for rows.Next() {
		var name string
		rows.Scan(&name)
		fmt.Fprintln(w, name)
	}
}

func main() {
	db, err := sql.Open("sqlite3", "app.db")
	if err != nil {
		log.Fatal(err)
	}
	log.Fatal(http.ListenAndServe("localhost:8080", items(db)))
}
