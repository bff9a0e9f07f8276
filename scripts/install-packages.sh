#!/bin/sh
# Installs those Debian packages, listed in the given files, that this machine lacks.
set -eu

if ! command -v apt-get >/dev/null; then
  echo "This is not Debian. Run 'npx handspan doctor' afterwards to see what to install." >&2
  exit 0
fi

missing=
for package in $(sed 's/#.*//' "$@" | sort -u); do
  [ "$(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null)" = installed ] || missing="$missing $package"
done
[ -n "$missing" ] || exit 0

echo "Installing:$missing" >&2
sudo=
[ "$(id -u)" = 0 ] || sudo=sudo
$sudo apt-get update -qq
$sudo env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $missing
