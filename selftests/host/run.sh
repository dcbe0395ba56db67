#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Runs every test of this directory as one TAP stream.

set -u -o pipefail
HERE=$(cd "$(dirname "$0")" && pwd)
# shellcheck source=selftests/vm/host.sh
. "$HERE/../vm/host.sh"
# shellcheck source=selftests/host/lib.sh
. "$HERE/lib.sh"

OUT=$TOP/build/host
need gcc:gcc gzip:gzip bzip2:bzip2 xz-utils:xz zstd:zstd zip:zip time:time bsdutils:script
if [ -z "${BLOOMNFCTL:-}" ]; then
	build_tool "$OUT" || die "cannot build bloomnfctl"
	BLOOMNFCTL=$OUT/bloomnfctl
fi
BLOOMNFCTL=$(realpath "$BLOOMNFCTL")

SCRATCH=$(mktemp -d)
trap 'rm -rf "$SCRATCH"' EXIT
cd "$SCRATCH" || exit

echo "TAP version 13"
for file in "$HERE"/cases/*.sh; do
	GROUP=$(basename "$file" .sh)
	# shellcheck source=/dev/null
	. "$file"
done
finish
