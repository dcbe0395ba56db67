#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Usage: [COUNT=250000] query.sh [TOOL...]
#
# Counts the instructions of 'query 0.0.0.0/0' with COUNT addresses in one list, and with the same
# addresses spread over 250. Each TOOL is another build of bloomnfctl to compare with.
set -euo pipefail
. "$(dirname "$0")/../harness/host.sh"

COUNT=${COUNT:-250000}

# generate LISTS POLICIES
generate()
{
	awk -v lists="$1" -v policies="$2" -v count="$COUNT" 'BEGIN {
		print "bloomnf-state 2\nsaved 0 unknown 0\nfp-target-ppm 10000"
		for (srand(1); count--; x += 2 + int(rand() * 600)) {
			list = int(rand() * lists)
			at[list, size[list]++] = x
		}
		for (list = 0; list < lists; list++) {
			print "list l" list " drop\nport tcp/" list % policies + 1
			for (i = 0; i < size[list]; i++) {
				x = at[list, i]
				printf "loaded %d.%d.%d.%d\n", 11 + x / 2^24, x / 2^16 % 256, x / 2^8 % 256, x % 256
			}
		}
		print "end"
	}'
}

# count_with TOOL
# In the guest, whose clock counts an instruction as a nanosecond. It leaps while the guest waits,
# so only processor time counts.
count_with()
{
	local shape user system cost one TIMEFORMAT='%3U %3S'

	for shape in 1-1 250-1 250-250; do
		bloomnfctl restore "/run/share/$shape" >/dev/null
		# Or the module would merge the lists during the count.
		bloomnfctl rebuild >/dev/null
		{ time "$1" query 0.0.0.0/0 >/tmp/answer; } 2>/tmp/time || true
		read -r user system </tmp/time
		cost=$(((10#${user/./} + 10#${system/./}) * 1000000 / COUNT)) one=${one-$cost}
		grep -q "partly blocked: $COUNT IPv4" /tmp/answer || die "$1 gave a wrong answer"
		printf '| %s | %d | %d | %d | %d.%02d |\n' "$1" "${shape%-*}" "${shape#*-}" $cost \
			$((cost / one)) $((cost * 100 / one % 100))
	done
}

if [ "${DISPOSABLE_HOST-}" = yes ]; then
	printf '%s\n' '| Tool | Lists | Policies | Instructions an entry | Ratio |' '|---|--:|--:|--:|--:|'
	for tool in "$@" bloomnfctl; do
		count_with "$tool"
	done
	exit
fi

work=$(mktemp -d -t bloomnf.XXXXXX)
trap 'rm -r "$work"' EXIT
for shape in 1-1 250-1 250-250; do
	generate "${shape%-*}" "${shape#*-}" >"$work/$shape"
done
"$VM/boot.sh" -I -t 3600 -s "$work" -e "COUNT=$COUNT" 6.12 "$TOP/selftests/bench/query.sh" "$@"
