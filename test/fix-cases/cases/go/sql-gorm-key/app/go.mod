module example.com/key

go 1.22

require (
	github.com/gin-gonic/gin v1.8.1
	gorm.io/gorm v1.23.6
	gorm.io/driver/sqlite v1.3.4
)
