#!/usr/bin/env bash
# Installs what every launcher needs, on Debian with Node.js. Running it again changes nothing.
set -euo pipefail

for setup in "$(dirname "${BASH_SOURCE[0]}")"/launchers/*/setup.sh; do
  bash "$setup"
done
