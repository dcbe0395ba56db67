#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Usage: run.sh KERNEL [OPTION...]
#
# Builds this version and each release that git's history has, and runs releases.sh in a
# guest. The options go to vm/boot.sh; with "-s DIR", what each client saw is left in DIR.
set -euo pipefail
. "$(dirname "$0")/../harness/host.sh"
. "$TOP/selftests/compat/builds.sh"

[ $# -ge 1 ] || usage
build_releases "$1"
VOLUME=small exec "$VM/kselftest.sh" "$1" "$TOP/selftests/compat/releases.sh" -- \
	-e "BUILDS=$BUILDS" "${@:2}"
