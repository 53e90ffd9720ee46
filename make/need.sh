#!/bin/sh
# need.sh PROGRAM PACKAGE...: install Debian's packages if the program is missing and we may.
# It never fails: the tests that need the program then say so, and are skipped, or in CI fail.
program=$1
shift
PATH=$PATH:/usr/sbin
command -v "$program" >/dev/null && exit 0
if [ "$(id -u)" = 0 ]; then as_root=; elif sudo -n true 2>/dev/null; then as_root="sudo -n"; else as_root=false; fi
if command -v apt-get >/dev/null && [ "$as_root" != false ] &&
    echo "$program is missing. Installing for the whole system, with apt-get: $*" && $as_root apt-get update -qq &&
    $as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@" >/dev/null; then
    exit 0
fi
echo "Could not install $program (Debian: $*). The tests that need it will be skipped." >&2
