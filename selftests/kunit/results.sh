#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Runs the KUnit tests. The plan comes from their sources, so a case that gave no
# result, or was skipped, fails.
. "$(dirname "$0")/../harness/lib.sh"

setup()
{
	insmod "${UNIT_KO:-/run/stage/bloomnf_test.ko}"
}

teardown()
{
	rmmod bloomnf_test || exit 1
}

# kunit SUITE CASE
kunit()
{
	local results=/sys/kernel/debug/kunit/bloomnf_$1/results line passed=

	while read -r line; do
		if [[ $line =~ ^ok\ [0-9]+\ $2$ ]]; then
			passed=yes
		elif [[ $line = "# $2"[:.]* && ! $line =~ marked\ slow|pass: ]]; then
			note "${line#\# }"
		fi
	done <"$results"
	[ "$passed" ] || fail "$(grep -A3 FAILED "$results")"
}

mapfile -t cases < <(cd "${0%/*}" && grep -o 'KUNIT_CASE([a-z0-9_]*' ./*_test.c |
	sed 's|^\./|kunit |; s/_test\.c.*(/ /')
run_cases "${cases[@]}"
