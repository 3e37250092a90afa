#!/usr/bin/env bash
# Installs the system parts that some test suites and benchmarks need, on Debian or Ubuntu.
# `system` works before `npm ci`, which builds the keychain addon against libsecret; `model` works after it.
set -euo pipefail
cd "$(dirname "$0")/.."
parts="${FRAME_PARTS_DIR:-$PWD/.parts}"

install_system() {
  local sudo=() packages=(
    dbus fonts-noto-cjk fonts-noto-color-emoji fonts-noto-core g++ gnome-keyring iproute2 libsecret-1-dev make
    openssl pkg-config poppler-utils python3
  )
  [ "$(id -u)" = 0 ] || sudo=(sudo)
  command -v chromium >/dev/null || command -v google-chrome >/dev/null || packages+=(chromium)
  if ! dpkg -s "${packages[@]}" >/dev/null 2>&1; then
    "${sudo[@]}" apt-get update -qq
    "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${packages[@]}"
  fi

  if ! command -v micromamba >/dev/null; then
    echo "PostgreSQL, Caddy, Compose, Vale and Node 24 come from conda-forge. Install micromamba, then run this again." >&2
    exit 1
  fi
  from_conda tools initdb postgresql pgvector vale actionlint
  from_conda hosting caddy caddy docker-compose
  from_conda node24 node nodejs=24
}

# from_conda FOLDER PROGRAM PACKAGE...
from_conda() {
  [ -x "$parts/$1/bin/$2" ] || micromamba create --quiet --yes --copy --prefix "$parts/$1" --override-channels -c conda-forge "${@:3}"
}

install_model() {
  npx tsx scripts/fetch-model.ts "$parts/models"
}

case "${1:-all}" in
  system) install_system ;;
  model) install_model ;;
  all) install_system; npm ci; install_model ;;
  *) echo "Usage: scripts/install-parts.sh [system|model]" >&2 && exit 2 ;;
esac
