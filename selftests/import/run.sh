#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Runs every test of this directory as one TAP stream.

set -u -o pipefail
HERE=$(cd "$(dirname "$0")" && pwd)
# shellcheck source=selftests/harness/host.sh
. "$HERE/../harness/host.sh"
# shellcheck source=selftests/import/expect.sh
. "$HERE/expect.sh"

OUT=$TOP/build/import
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
