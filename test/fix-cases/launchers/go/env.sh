# Shared by setup.sh and launch.sh. Libraries come from GOPATH trees, so running a case downloads nothing.
home=${FIX_CASES_HOME:-$HOME/.cache/fix-cases}/go
export PATH=$home/toolchain/bin:$PATH
export GO111MODULE=off GOPATH=/usr/share/gocode:$home/modules GOCACHE=$home/cache GOTOOLCHAIN=local GOFLAGS= CGO_ENABLED=1 CC=gcc
