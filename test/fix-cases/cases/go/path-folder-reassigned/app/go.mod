module example.com/reassigned

go 1.22
