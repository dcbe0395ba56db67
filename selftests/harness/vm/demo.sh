#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Usage: demo.sh KERNEL [LIST]
#
# Shows bloomnf at work in a guest, on LIST or on a million random addresses. Leaves the report
# of a minute of made-up traffic in build/demo/report.html.
set -euo pipefail
. "$(dirname "$0")/../host.sh"

# Steps of a full-period generator never repeat an address.
random_addresses()
{
	awk 'BEGIN {
		for (x = 1; n < 1000000; x = (x * 69069 + 12345) % 2^32) {
			a = int(x / 2^24)
			if (a < 11 || a > 99)
				continue
			printf "%d.%d.%d.%d\n", a, x / 2^16 % 256, x / 2^8 % 256, x % 256
			n++
		}
	}'
}

[ $# -ge 1 ] || usage
work=$(mktemp -d -t bloomnf.XXXXXX)
trap 'rm -rf "$work"' EXIT
mkdir "$work/list"

if [ "${2-}" ]; then
	[ -r "$2" ] || die "cannot read $2"
	list=$work/list/${2##*/}
	cat -- "$2" >"$list"
else
	list=$work/list/million.txt
	random_addresses >"$list"
fi
say "building the module and booting a guest; nothing is loaded into this machine's kernel"
install_tools "$work/installed"
gcc -O2 -D_GNU_SOURCE "$TOP"/selftests/harness/traffic/*.c -lmnl -o "$work/traffic"
mkdir -p "$TOP/build/demo"
"$VM/boot.sh" -n -m 2048 -t 900 -a "$work/list" -a "$work/installed" -a "$work/traffic" \
	-s "$TOP/build/demo" -a "$VM/demo_guest.sh" "$1" demo_guest.sh "${list##*/}" 2>&1
say "the same report, with charts, is in build/demo/report.html"
