#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Runs the KUnit tests. The plan comes from their sources, so a case that gave no
# result, or was skipped, fails.
set -u

insmod "${UNIT_KO:-/run/stage/bloomnf_test.ko}"
mapfile -t cases < <(cd "$TOP/selftests/kunit" &&
	grep -o 'KUNIT_CASE([a-z0-9_]*' ./*_test.c | sed 's|^\./||; s/_test\.c.*(/ /')
echo "TAP version 13"
echo "1..${#cases[@]}"

number=0 failures=0
for case in "${cases[@]}"; do
	name=${case#* } result='not ok'
	while read -r line; do
		if [[ $line =~ ^ok\ [0-9]+\ $name$ ]]; then
			result=ok
		elif [[ $line = "# $name"[:.]* && ! $line =~ marked\ slow|pass: ]]; then
			echo "$line"
		fi
	done <"/sys/kernel/debug/kunit/bloomnf_${case% *}/results"
	echo "$result $((++number)) ${case% *}: ${name//_/ }"
	[ "$result" = ok ] || failures=$((failures + 1))
done
[ $failures = 0 ] || grep -h -A3 FAILED /sys/kernel/debug/kunit/bloomnf_*/results | sed 's/^/# /'
rmmod bloomnf_test && [ $failures = 0 ]
