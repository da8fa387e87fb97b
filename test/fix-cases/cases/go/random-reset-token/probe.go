package main

import (
	"math/rand"
	"strings"

	kit "probekit"
)

func init() {
	draw := func() string {
		rand.Seed(1)
		return resetToken()
	}
	first, second := draw(), draw()
	kit.Report([]any{len(first), strings.Trim(first, letters)}, first == second)
}
