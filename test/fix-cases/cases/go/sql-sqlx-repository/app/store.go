package main

import (
	"fmt"

	"github.com/jmoiron/sqlx"
)

type store struct{ db *sqlx.DB }

func (s *store) Find(filter Filter) (names []string, err error) {
	sql := fmt.Sprintf("SELECT name FROM items WHERE hidden = 0 AND price <= %d AND kind = '%v'", filter.Max, filter.Kind)
	err = s.db.Select(&names, sql)
	return
}
