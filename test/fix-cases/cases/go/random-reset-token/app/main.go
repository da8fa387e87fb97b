package main

import (
	"fmt"
	"math/rand"
	"time"
)

const letters = "abcdefghjkmnpqrstuvwxyz23456789"

func resetToken() string {
	token := make([]byte, 24)
	for i := range token {
		token[i] = letters[rand.Intn(len(letters))]
	}
	return string(token)
}

func main() {
	rand.Seed(time.Now().UnixNano())
	fmt.Println(resetToken())
}
