package main

import (
	"fmt"
	"log"
	"net/http"

	"github.com/gin-gonic/gin"
)

type server struct{ root string }

func (s server) download(c *gin.Context) {
	path := fmt.Sprintf("%s/%s", s.root, c.Query("name"))
	c.File(path)
}

func newRouter() *gin.Engine {
	router := gin.New()
	router.GET("/items", server{root: "files"}.download)
	return router
}

func main() {
	log.Fatal(http.ListenAndServe("localhost:8080", newRouter()))
}
