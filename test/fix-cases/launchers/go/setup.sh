#!/usr/bin/env bash
# Installs Go (unless 1.22 or later is on PATH) and the libraries that the Go cases use, and warms the build cache.
set -euo pipefail
source "$(dirname "${BASH_SOURCE[0]}")/env.sh"

packages=(gcc libc6-dev libsqlite3-dev golang-github-mattn-go-sqlite3-dev golang-github-gin-gonic-gin-dev
  golang-github-gorilla-mux-dev golang-github-jmoiron-sqlx-dev)

missing=()
for package in "${packages[@]}"; do
  dpkg-query -W -f '${Status}' "$package" 2>/dev/null | grep -q 'ok installed' || missing+=("$package")
done
if ((${#missing[@]})); then
  apt-get -o DPkg::Lock::Timeout=300 update -qq || true
  DEBIAN_FRONTEND=noninteractive apt-get -o DPkg::Lock::Timeout=300 install -y -qq --no-install-recommends "${missing[@]}"
fi

mkdir -p "$home"
minor=$(go env GOVERSION 2>/dev/null | sed -E 's/^go1\.([0-9]+).*/\1/' || true)
((${minor:-0} >= 22)) || micromamba create -y -q -p "$home/toolchain" -c conda-forge 'go-nocgo>=1.22'

# Debian has no GORM 2, so it is fetched as a module and laid out as a GOPATH tree.
if [[ ! -d $home/modules/src/gorm.io ]]; then
  mkdir -p "$home/modules"
  cd "$home/modules"
  printf 'module modules\n\ngo 1.22\n\nrequire (\n\tgorm.io/gorm v1.23.6\n\tgorm.io/driver/sqlite v1.3.4\n)\n' >go.mod
  printf 'package modules\n\nimport _ "gorm.io/driver/sqlite"\n' >modules.go
  (
    export GO111MODULE=on GOPATH=$home/downloads GOFLAGS=-modcacherw
    go mod tidy
    go mod vendor -o src
  )
fi

cd "$home"
go build -trimpath net/http/httptest os/exec github.com/mattn/go-sqlite3 github.com/gin-gonic/gin github.com/gorilla/mux \
  github.com/jmoiron/sqlx gorm.io/gorm gorm.io/driver/sqlite
