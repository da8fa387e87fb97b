package main

import (
	"database/sql"
	"fmt"
	"log"
	"net/http"

	_ "github.com/mattn/go-sqlite3"
)

func items(db *sql.DB) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		price, limit := r.FormValue("price"), r.FormValue("limit")
		rows, err := db.Query(fmt.Sprintf(`
	SELECT name FROM items
	WHERE hidden = 0 AND price >= %s
	ORDER BY price
	LIMIT %s`, price, limit))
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
