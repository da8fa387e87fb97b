module example.com/file

go 1.22

require (
	github.com/gin-gonic/gin v1.8.1
)
