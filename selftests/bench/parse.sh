#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Usage: parse.sh [ipv4] [ipv6] [csv] [json] [document]
#
# Measures "bloomnfctl parse" on one and ten million random addresses in these
# forms, or in all: the least processor time of three runs, and the peak memory.
# It is no test, because times depend on the machine and its load.
set -euo pipefail
. "$(dirname "$0")/../harness/host.sh"

declare -A LINE=(
	[ipv4]='%d.%d.%d.%d'
	[ipv6]='2001:db8:%x:%x::%x:%x'
	[csv]='2025-01-01,%d.%d.%d.%d,ssh'
	[json]='{"ip":"%d.%d.%d.%d"}'
	[document]='{"ip":"%d.%d.%d.%d"},'
)

generate()
{
	[ "$1" != document ] || echo '{"data":['
	awk -v format="${LINE[$1]}\n" -v count="$2" 'BEGIN {
		srand(1)
		while (count--)
			printf format, rand() * 224, rand() * 256, rand() * 256, rand() * 256
	}'
	[ "$1" != document ] || echo '{}]}'
}

# Prints seconds and KiB.
measure()
{
	local TIMEFORMAT='%3U %3S'

	generate "$1" "$2" >"$SCRATCH/list"
	for _ in 1 2 3; do
		{ time command time -f %M -o "$SCRATCH/peak" "$SCRATCH/bloomnfctl" parse \
			"$SCRATCH/list" &>/dev/null; } 2>"$SCRATCH/time" || die "cannot parse $1"
		awk -v peak="$(<"$SCRATCH/peak")" '{ print $1 + $2, peak }' "$SCRATCH/time"
	done | sort -n | sed -n 1p
}

[ $# -gt 0 ] || set -- ipv4 ipv6 csv json document
for form; do
	[ -n "${LINE[$form]:-}" ] || usage
done
SCRATCH=$(mktemp -d)
trap 'rm -rf "$SCRATCH"' EXIT
need time:time
build_tool "$SCRATCH"

for form; do
	small=$(measure "$form" 1000000)
	large=$(measure "$form" 10000000)
	awk -v form="$form" '{
		printf "%s: %.3f s, %.3f s (%.1f times); %.1f MiB, %.1f MiB (%.1f times); ",
			form, $1, $3, $3 / $1, $2 / 1024, $4 / 1024, $4 / $2
		printf "%.1f, %.1f bytes an entry\n", $2 * 1024 / 1e6, $4 * 1024 / 1e7
	}' <<<"$small $large"
done
