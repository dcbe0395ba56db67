#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Tests "bloomnfctl parse", without root or a guest. BLOOMNFCTL=PATH tests that program
# instead of building one.
set -u -o pipefail
HERE=$(cd "$(dirname "$0")" && pwd)
. "$HERE/../harness/host.sh"
. "$TOP/selftests/harness/lib.sh"
. "$HERE/expect.sh"

OUT=$TOP/build/import
need gcc:gcc gzip:gzip bzip2:bzip2 xz-utils:xz zstd:zstd zip:zip time:time bsdutils:script \
	python3:python3
if [ -z "${BLOOMNFCTL:-}" ]; then
	build_tool "$OUT" || die "cannot build bloomnfctl"
	BLOOMNFCTL=$OUT/bloomnfctl
fi
BLOOMNFCTL=$(realpath "$BLOOMNFCTL")

start_tests
cd "$WORK" || exit
for file in "$HERE"/cases/*.sh; do
	note "${file##*/}"
	# shellcheck source=/dev/null
	. "$file"
done
end_tests
