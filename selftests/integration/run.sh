#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Usage: integrations.sh KERNEL [TEST...]
#
# Tests the feeds, the backends and the manual's examples in guests. A TEST is feeds,
# examples, fail2ban, sshguard or crowdsec. The daemons are only unpacked here:
# installing them would start them.
set -euo pipefail
shopt -s inherit_errexit
# shellcheck source=selftests/harness/host.sh
. "$(dirname "$0")/../harness/host.sh"

PACKAGES=(fail2ban sshguard crowdsec crowdsec-custom-bouncer)

unpack_daemons()
{
	unpack "$1" "${PACKAGES[@]}"
	/usr/bin/python3 -m compileall -q "$1/usr/lib/python3"
}

find_daemons()
{
	local package hash dir

	hash=$(for package in "${PACKAGES[@]}"; do require_version "$package"; done | sha256sum)
	dir=$CACHE/daemons-${hash:0:12}
	cached "$dir" unpack_daemons "$dir"
	echo "$dir"
}

# Prints a suite for test.sh.
suite()
{
	local IFS=, files=("${@/#/selftests/integration/}")

	echo "$kernel:${files[*]/%/.sh}"
}

[ $# -ge 1 ] || usage
kernel=$1
shift
if [ $# = 0 ]; then
	suites=("$(suite feeds examples)" "$(suite crowdsec fail2ban sshguard)")
else
	suites=("$(suite "${@%.sh}")")
fi

is_debian_12 || die "these tests use Debian 12's packages of ${PACKAGES[*]}"
need curl:curl openssl:openssl python3:python3 libsqlite3-0:sqlite3.h
daemons=$(find_daemons)

cd "$TOP"
rm -rf build/integrations
build_tool build/integrations
ln -s "$daemons" build/integrations/daemons
flock build/userspace.lock env -u MAKEFLAGS \
	make -s install-tools DESTDIR=build/integrations/installed PREFIX=/usr
VOLUME=small exec selftests/harness/run.sh "${suites[@]}"
