#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Usage: [COUNT=10000000] restore.sh
#
# Counts the instructions that it takes to restore COUNT loaded addresses, and as many bans, with
# the last release and with this version. Each restores a file that it has saved itself.
set -euo pipefail
. "$(dirname "$0")/../harness/host.sh"

COUNT=${COUNT:-10000000}

# generate loaded|added
generate()
{
	awk -v part="$1" -v count="$COUNT" 'BEGIN {
		print "bloomnf-state 2\nsaved 9999999999999 unknown 9999999999999"
		print "fp-target-ppm 10000\nlist large drop"
		for (srand(1); count--; x += 2 + int(rand() * 600)) {
			printf "%s %d.%d.%d.%d", part, 11 + x / 2^24, x / 2^16 % 256, x / 2^8 % 256, x % 256
			print part == "added" ? " 86400000\nadded-at 1700000000" : ""
		}
		print "end"
	}'
}

# The guest's clock counts an instruction as a nanosecond. It leaps while the guest waits.
busy_ns()
{
	awk '$1 == "cpu" { printf "%.0f\n", ($2 + $3 + $4 + $7 + $8) * 1e7 }' /proc/stat
}

# count_with BUILD PART
count_with()
{
	local tool=$1/usr/sbin/bloomnfctl start

	insmod "$1/bloomnf.ko"
	"$tool" restore "/run/share/$2" >/dev/null
	"$tool" save /tmp/state
	rmmod bloomnf
	insmod "$1/bloomnf.ko"
	start=$(busy_ns)
	"$tool" restore /tmp/state >/dev/null
	echo "| $2 | $("$tool" --version) | $((($(busy_ns) - start) / COUNT)) |"
	rmmod bloomnf
	rm /tmp/state
}

if [ "${DISPOSABLE_HOST-}" = yes ]; then
	printf '%s\n' '| Part | Release | Instructions an entry |' '|---|---|--:|'
	for part in loaded added; do
		count_with "$1" $part
		count_with "$2" $part
	done
	exit
fi

[ $# = 0 ] || usage
. "$TOP/selftests/compat/builds.sh"
build_releases 6.12
releases=("$BUILDS"/[0-9]*)
work=$(mktemp -d -t bloomnf.XXXXXX)
trap 'rm -r "$work"' EXIT
generate loaded >"$work/loaded"
generate added >"$work/added"
"$VM/boot.sh" -N -I -m 6144 -t 7200 -s "$work" -e "COUNT=$COUNT" 6.12 \
	"$TOP/selftests/bench/restore.sh" "${releases[-1]}" "$BUILDS/current"
