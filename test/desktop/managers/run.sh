#!/bin/sh
# `npm run test:managers [-- MANAGER [VITEST ARGUMENTS]]` runs the desktop's tests under other window managers.
# Root runs them as an ordinary user, which exists only meanwhile.
set -eu

here=test/desktop/managers
managers=${1:-xfwm4 metacity mutter i3}
[ $# = 0 ] || shift
sh scripts/install-packages.sh test/desktop/debian-packages.txt $here/debian-packages.txt
node scripts/build.mjs

as_user=
if [ "$(id -u)" = 0 ]; then
  user=handspan-test-$$
  home=$(mktemp -d)
  useradd --home-dir "$home" --no-create-home "$user"
  trap 'userdel --force "$user"; rm -rf "$home"' EXIT
  trap 'exit 130' INT TERM
  chown "$user" "$home"
  as_user="setpriv --reuid $user --regid $user --clear-groups env HOME=$home"
fi

failed=
for manager in $managers; do
  echo "Under $manager"
  $as_user env TEST_WINDOW_MANAGER="$manager" node_modules/.bin/vitest run \
    --config $here/vitest.config.ts --configLoader runner "$@" || failed="$failed $manager"
done
[ -z "$failed" ] || { echo "Failed under:$failed" >&2; exit 1; }
