package main

import (
	"bytes"
	"database/sql"
	"fmt"
	"log"
	"net/http"

	_ "github.com/mattn/go-sqlite3"
)

func items(db *sql.DB) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		var query bytes.Buffer
		query.WriteString("SELECT name FROM items WHERE hidden = 0 AND kind = '")
		query.WriteString(r.FormValue("kind"))
		query.WriteString("'")
		rows, err := db.Query(query.String())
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
