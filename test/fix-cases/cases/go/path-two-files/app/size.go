package main

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
)

func isInside(n, limit int64) bool { return n < limit }

func size(w http.ResponseWriter, r *http.Request) {
	info, err := os.Stat(filepath.Join("files", r.FormValue("size")))
	if err != nil {
		http.NotFound(w, r)
		return
	}
	fmt.Fprint(w, info.Size(), isInside(info.Size(), 100))
}
