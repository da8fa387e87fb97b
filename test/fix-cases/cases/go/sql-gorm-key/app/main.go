package main

import (
	"log"
	"net/http"

	"github.com/gin-gonic/gin"
	"gorm.io/driver/sqlite"
	"gorm.io/gorm"
)

type Item struct {
	ID     uint
	Name   string
	Hidden bool
}

func newRouter(db *gorm.DB) *gin.Engine {
	router := gin.New()
	router.GET("/items", func(c *gin.Context) {
		var item Item
		id := c.Query("id")
		if db.Where("hidden = 0").First(&item, id).Error != nil {
			c.Status(http.StatusNotFound)
			return
		}
		c.JSON(http.StatusOK, item)
	})
	return router
}

func main() {
	db, err := gorm.Open(sqlite.Open("app.db"))
	if err != nil {
		log.Fatal(err)
	}
	log.Fatal(newRouter(db).Run("localhost:8080"))
}
